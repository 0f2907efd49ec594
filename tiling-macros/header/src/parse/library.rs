//! Library structs such as `TCubeTiling`: from CANN's headers if they were read, or else built in.

use std::rc::Rc;

use super::Parser;
use super::attribute::Attributes;
use super::placement::{Body, Member, Record};
use super::scope::{Entity, Path, ScopeId};
use super::types::{Element, Ty};
use crate::error::{Location, Result};
use crate::lex::{Kind, Token};
use crate::library;
use crate::model::{Assumption, Dialect, Scalar};

impl Parser<'_> {
    /// A library struct as a kernel sees it.
    ///
    /// CANN's build makes `kernel_tiling.h` from the macro structs in its `*tilingdata.h` files,
    /// as plain structs. This does the same.
    pub(super) fn library_struct(&self, path: &Path) -> Option<Result<Ty>> {
        let qualifiers: Vec<_> = path.qualifiers.iter().map(|token| &*token.text).collect();
        if matches!(qualifiers[..], [] | ["Base"] | ["Ops", "Base"])
            && let Some(ty) = self.engine_struct(path.last)
        {
            return Some(ty);
        }
        if !matches!(qualifiers[..], [] | ["AscendC"] | ["AscendC", "tiling"]) {
            return None;
        }
        let record = self.library_record(&path.last.text)?;
        let plain = record.and_then(|record| record.as_plain(self.budget));
        Some(plain.map(|plain| Element::Record(Rc::new(plain)).into()))
    }

    /// The library struct that comes next, as the host sees it, if no header declares that name.
    pub(super) fn undeclared_library_struct(&self) -> Option<Result<Ty>> {
        let path = Path { rooted: false, qualifiers: Vec::new(), last: self.cursor.peek() };
        if !matches!(self.look_up(&path), Ok(None)) {
            return None;
        }
        let record = self.library_record(&path.last.text)?;
        Some(record.map(|record| Element::Record(record).into()))
    }

    /// A struct of the elementwise or the reduction engine, whose header was not read.
    fn engine_struct(&self, token: &Token) -> Option<Result<Ty>> {
        let name = if token.is("EleBaseTilingDataV2") { "EleBaseTilingData" } else { &token.text };
        let (_, members) = library::engine_structs().find(|(known, _)| *known == name)?;
        if !self.assumes {
            return Some(Err(token.location.error(format!(
                "`{}` is one of CANN's structs that change between releases; pass -I with the \
                 `pkg_inc/op_common` of your toolkit or of opbase",
                token.text
            ))));
        }
        self.assumptions.borrow_mut().insert(Assumption::NewestEngines);
        Some(self.lay_out(Dialect::Plain, name, members).map(|it| Element::Record(it).into()))
    }

    fn library_record(&self, name: &str) -> Option<Result<Rc<Record>>> {
        self.declared_by_cann(name).map(Ok).or_else(|| self.built_in(name))
    }

    fn declared_by_cann(&self, name: &str) -> Option<Rc<Record>> {
        let (Entity::Namespace(host), _) = self.scopes.own(ScopeId::GLOBAL, "optiling").first()?
        else {
            return None;
        };
        let (Entity::Type(Ok(ty), _), branch) = self.scopes.own(*host, name).first()? else {
            return None;
        };
        let record = ty.record()?;
        let is_library = self.unit.branches.holds(*branch, self.branch)
            && record.layout.dialect == Dialect::Macro
            && record.layout.location.as_ref()?.file.to_str()?.ends_with("tilingdata.h");
        is_library.then(|| record.clone())
    }

    fn built_in(&self, name: &str) -> Option<Result<Rc<Record>>> {
        let (_, members) = library::structs().find(|(known, _)| *known == name)?;
        Some(self.lay_out(Dialect::Macro, name, members))
    }

    fn lay_out(
        &self,
        dialect: Dialect,
        name: &str,
        members: impl Iterator<Item = library::Member>,
    ) -> Result<Rc<Record>> {
        let at = Location::whole(library::FILE.as_ref());
        let mut body = Body::new(dialect, name, &at);
        for library::Member { name, ty, len } in members {
            let element = match Scalar::from_name(ty) {
                Some(scalar) => Element::Scalar(scalar),
                None => Element::Record(self.built_in(ty).expect("the table has no other type")?),
            };
            body.add(Member {
                name: &Token::new(Kind::Name, name, &at),
                ty: Ty { dims: Vec::from_iter(len), ..element.into() },
                attributes: Attributes::default(),
                comment: Default::default(),
                initial: None,
            })?;
        }
        body.place(&Attributes::default(), None, self.budget).map(Rc::new)
    }
}
