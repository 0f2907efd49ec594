//! What every `matches = "path"` shares: the reader's options, paths, and rebuilding on a change.

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};
use tiling_header::Reader;

use crate::errors::Errors;
use crate::options::Options;

/// A C++ file that an item must match, and how to read it.
pub(crate) struct Source {
    written: LitStr,
    file: PathBuf,
    reader: Reader,
    paths: Paths,
}

impl Source {
    /// Takes the options that go with `matches = path`. `own` is one that the caller has taken.
    pub(crate) fn parse(
        path: Option<LitStr>,
        own: Option<&dyn ToTokens>,
        options: &mut Options,
        errors: &mut Errors,
    ) -> Option<Self> {
        let lists = ["include_dirs", "force_includes", "defines", "undefines"]
            .map(|option| options.value_with(option, strings, errors).unwrap_or_default());
        let Some(path) = path else {
            if let Some(stray) = own.or(lists.iter().flatten().next().map(|first| first as _)) {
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
        Some(Self { file: errors.keep(paths.resolve(&path))?, written: path, reader, paths })
    }

    /// Reads the file with `read`, and reports a refusal at the path.
    pub(crate) fn read<T, E: ToString>(
        &self,
        errors: &mut Errors,
        read: impl FnOnce(&Reader, &Path) -> Result<T, E>,
    ) -> Option<T> {
        let report = |why| errors.at(&self.written, with_options(self.place(why)));
        read(&self.reader, &self.file).map_err(report).ok()
    }

    /// A location or a message, with paths as the author wrote them.
    pub(crate) fn place(&self, text: impl ToString) -> String {
        text.to_string().replace(&*self.paths.base.join("").to_string_lossy(), "")
    }

    /// Statements that make Cargo rebuild when a file that was read, or a path's variable, changes.
    pub(crate) fn track(&self, files: &[PathBuf]) -> TokenStream {
        let files = files.iter().map(|file| file.to_string_lossy());
        let variables = &self.paths.variables;
        quote! {
            #(let _ = ::core::include_bytes!(#files);)*
            #(let _ = ::core::env!(#variables);)*
        }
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
}
