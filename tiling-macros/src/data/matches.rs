//! `#[tiling_data(matches = "path.h")]`: reads the header now, and leaves the comparison to the
//! compiler, which alone knows what aliases, constants and nested types stand for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::LitStr;
use tiling_header::{Header, Location, Reader, Type};

use super::Struct;
use crate::errors::Errors;
use crate::options::Options;
use crate::source::Source;

/// The struct of a header that a Rust struct must match.
pub(super) struct Matches {
    layout: Arc<tiling_header::Struct>,
    files: Vec<PathBuf>,
    source: Source,
}

impl Matches {
    pub(super) fn parse(options: &mut Options, c_name: &str, errors: &mut Errors) -> Option<Self> {
        let path: Option<LitStr> = options.value("matches", errors);
        let name: Option<LitStr> = options.value("matches_struct", errors);
        let source = Source::parse(path, name.as_ref().map(|name| name as _), options, errors)?;
        let (layout, files) = source.read(errors, |reader, path| {
            let header = read(reader.clone(), path.into())?;
            let layout = header.find(&name.map_or(c_name.to_owned(), |name| name.value()))?;
            Ok::<_, tiling_header::Error>((layout.clone(), header.files().to_vec()))
        })?;
        Some(Self { layout, files, source })
    }

    /// One constant, which stops at the first field that differs: after a missing field, every
    /// later offset would be reported too.
    pub(super) fn expand(&self, model: &Struct) -> TokenStream {
        let matcher = quote!(__matcher);
        let fields = model.fields.iter().map(
            |field| quote_spanned!(field.ident.span()=> Matcher::expect_field(&mut #matcher);),
        );
        let finish = quote_spanned!(model.ident.span()=> Matcher::expect_end(&#matcher););
        self.constant(quote!(#(#fields)* #finish))
    }

    /// As [`Self::expand`], where the fields have no tokens to point at.
    pub(super) fn expand_whole(&self, span: Span) -> TokenStream {
        let matcher = quote!(__matcher);
        self.constant(quote_spanned!(span=> Matcher::expect_all(&mut #matcher);))
    }

    fn constant(&self, steps: TokenStream) -> TokenStream {
        let track = self.source.track(&self.files);
        let record = self.record(&self.layout);
        quote! {
            const _: () = {
                use __tiling::matches::{Element::{Nested, Scalar}, Matcher, Member, Record};

                #track
                const __HEADER: &Record = #record;
                let mut __matcher = Matcher::new(__LAYOUT, __HEADER);
                #steps
            };
        }
    }

    fn record(&self, layout: &tiling_header::Struct) -> TokenStream {
        let place = |location: &Option<Location>| location.as_ref().map(|at| self.source.place(at));
        let members = layout.data_fields().map(|field| {
            let (name, type_name, place) = (&field.name, field.type_name(), place(&field.location));
            let offset = Literal::u64_unsuffixed(field.offset);
            let dims = field.dims.iter().copied().map(Literal::u64_unsuffixed);
            let element = match &field.ty {
                Type::Struct(nested) => {
                    let nested = self.record(nested);
                    quote!(Nested { record: #nested })
                }
                Type::Scalar(scalar) => {
                    let names = [scalar].into_iter().chain(scalar.stand_ins()).map(|s| s.name());
                    quote!(Scalar { names: &[#(#names),*] })
                }
            };
            quote! {
                Member {
                    name: #name, place: #place, type_name: #type_name, offset: #offset,
                    dims: &[#(#dims),*], element: #element,
                }
            }
        });
        let (place, size) = (place(&layout.location), Literal::u64_unsuffixed(layout.size));
        let align = Literal::u64_unsuffixed(layout.align);
        quote!(&Record { place: #place, size: #size, align: #align, members: &[#(#members),*] })
    }
}

/// Reads a header once for all the structs that name it. An editor keeps this library loaded, so
/// an entry lasts only while its files stay as they were.
fn read(reader: Reader, path: PathBuf) -> Result<Arc<Header>, tiling_header::Error> {
    type Cache = HashMap<(Reader, PathBuf), (Arc<Header>, Vec<Option<SystemTime>>)>;
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let modified = |header: &Header| {
        header.files().iter().map(|file| file.metadata().ok()?.modified().ok()).collect::<Vec<_>>()
    };

    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (reader, path);
    if let Some((header, _)) = cache.get(&key).filter(|(header, then)| modified(header) == *then) {
        return Ok(header.clone());
    }
    let header = Arc::new(key.0.read(&key.1)?);
    cache.insert(key, (header.clone(), modified(&header)));
    Ok(header)
}
