//! `#[tiling_data(matches = "path.h")]`: reads the header now, and leaves the comparison to the
//! compiler, which alone knows what aliases, constants and nested types stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};
use tiling_header::{Header, Location, Reader, Type};

use super::Struct;
use crate::errors::Errors;
use crate::options::Options;

/// The struct of a header that a Rust struct must match.
pub(super) struct Matches {
    layout: Arc<tiling_header::Struct>,
    files: Vec<PathBuf>,
    paths: Paths,
}

impl Matches {
    pub(super) fn parse(options: &mut Options, c_name: &str, errors: &mut Errors) -> Option<Self> {
        let path: Option<LitStr> = options.value("matches", errors);
        let name: Option<LitStr> = options.value("matches_struct", errors);
        let lists = ["include_dirs", "force_includes", "defines", "undefines"]
            .map(|option| options.value_with(option, strings, errors).unwrap_or_default());
        let Some(path) = path else {
            if let Some(stray) = name.iter().chain(lists.iter().flatten()).next() {
                errors.at(stray, "this is for reading a header; add `matches = \"path.h\"`");
            }
            return None;
        };

        let [include_dirs, force_includes, defines, undefines] = lists;
        let mut paths = Paths::new(&path);
        let mut reader = Reader::new();
        for dir in &include_dirs {
            reader.include_dir(errors.keep(paths.resolve(dir))?);
        }
        for file in &force_includes {
            reader.force_include(errors.keep(paths.resolve(file))?);
        }
        defines.iter().fold(&mut reader, |reader, text| reader.define(&text.value()));
        undefines.iter().fold(&mut reader, |reader, text| reader.undefine(&text.value()));

        let header = read(reader, errors.keep(paths.resolve(&path))?);
        let found = header.and_then(|header| {
            let layout = header.find(&name.map_or(c_name.to_owned(), |name| name.value()))?;
            Ok((layout.clone(), header.files().to_vec()))
        });
        let (layout, files) =
            found.map_err(|why| errors.at(&path, with_options(paths.shorten(why)))).ok()?;
        Some(Self { layout, files, paths })
    }

    /// One constant, which stops at the first field that differs: after a missing field, every
    /// later offset would be reported too.
    pub(super) fn expand(&self, model: &Struct) -> TokenStream {
        let files = self.files.iter().map(|file| file.to_string_lossy());
        let variables = &self.paths.variables;
        let record = self.record(&self.layout);
        let matcher = quote!(__matcher);
        let fields = model.fields.iter().map(
            |field| quote_spanned!(field.ident.span()=> Matcher::expect_field(&mut #matcher);),
        );
        let finish = quote_spanned!(model.ident.span()=> Matcher::expect_end(&#matcher););
        quote! {
            const _: () = {
                use __tiling::matches::{Element::{Nested, Scalar}, Matcher, Member, Record};

                // Cargo rebuilds when anything named in these two ways changes.
                #(let _ = ::core::include_bytes!(#files);)*
                #(let _ = ::core::env!(#variables);)*

                const __HEADER: &Record = #record;
                let mut #matcher = Matcher::new(__LAYOUT, __HEADER);
                #(#fields)*
                #finish
            };
        }
    }

    fn record(&self, layout: &tiling_header::Struct) -> TokenStream {
        let place =
            |location: &Option<Location>| location.as_ref().map(|at| self.paths.shorten(at));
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
        quote!(&Record { place: #place, size: #size, members: &[#(#members),*] })
    }
}

/// The reader's advice names a compiler's flags.
fn with_options(message: String) -> String {
    let flags = [(" -I", " `include_dirs`"), (" -D", " `defines`"), (" -U", " `undefines`")];
    flags.into_iter().fold(message, |message, (flag, option)| message.replace(flag, option))
}

/// `["a", "b"]`.
fn strings(input: ParseStream<'_>) -> syn::Result<Vec<LitStr>> {
    let list;
    syn::bracketed!(list in input);
    Ok(Punctuated::<LitStr, Token![,]>::parse_terminated(&list)?.into_iter().collect())
}

/// Where the paths of one attribute start from.
struct Paths {
    base: PathBuf,
    /// The environment variables that they use.
    variables: Vec<String>,
}

impl Paths {
    /// The base is the crate's directory or, if the header is only there, the source file's.
    fn new(header: &LitStr) -> Self {
        let manifest_dir =
            PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let source = header.span().unwrap().local_file();
        let source_dir = source.as_deref().and_then(Path::parent).map(Path::to_owned);
        let holds_header = |dir: &PathBuf| dir.join(header.value()).exists();
        let base = source_dir.filter(|dir| !holds_header(&manifest_dir) && holds_header(dir));
        let base = base.unwrap_or(manifest_dir).join(".");
        Self { base: std::path::absolute(&base).unwrap_or(base), variables: Vec::new() }
    }

    /// A path may start with `$VARIABLE`, since CANN is installed elsewhere on each machine.
    fn resolve(&mut self, path: &LitStr) -> syn::Result<PathBuf> {
        let text = path.value();
        let Some(text) = text.strip_prefix('$') else { return Ok(self.base.join(text)) };
        let (variable, rest) = text.split_once('/').unwrap_or((text, ""));
        let unset = || syn::Error::new_spanned(path, format!("`{variable}` is not set"));
        let start = std::env::var_os(variable).ok_or_else(unset)?;
        self.variables.push(variable.into());
        Ok(self.base.join(start).join(rest))
    }

    /// Messages give paths as the author wrote them.
    fn shorten(&self, message: impl ToString) -> String {
        message.to_string().replace(&*self.base.join("").to_string_lossy(), "")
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
