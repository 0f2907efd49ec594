//! Templates. None has a layout, but two can be compared by what they give for the same arguments.

use super::Parser;
use super::constant::convert;
use super::helper::names_tiling_data;
use super::placement::{Body, Pod};
use super::scope::{Entity, ScopeId};
use super::specifier::Specifiers;
use crate::error::Result;
use crate::integer::Integer;
use crate::model::Assumption;

/// Primes that no header has as a length, so that a fixed length never passes for a parameter.
const ARGUMENTS: [i128; 4] = [13, 17, 19, 23];

impl Parser<'_> {
    pub(super) fn template(&mut self, class: Option<&mut Body>) -> Result<()> {
        let keyword = self.cursor.next();
        let open = self.cursor.position;
        if self.cursor.at("<") {
            self.skip_template_arguments()?;
        }
        if !self.cursor.at_any(&["struct", "class", "union"]) {
            if let Some(body) = class {
                // It may be a constructor.
                body.pod = body.pod.max(Pod::Disputed);
            }
            self.skip_function_body();
            return Ok(());
        }
        let (start, name) = (self.cursor.position, self.cursor.ahead(1));
        let is_data = names_tiling_data(&name.text) || self.registered.contains(&*name.text);
        let scope = self.scopes.add_type(self.scope, None);
        self.cursor.position = open;
        let is_bound = self.assumes && is_data && self.bind_parameters(scope).is_some();
        self.cursor.position = start;
        if is_bound {
            self.assumptions.borrow_mut().insert(Assumption::TemplateArguments);
            return self.within(scope, |this| this.record(&mut Specifiers::default(), None));
        }
        let refusal = keyword.location.not_data("this is a template, and templates are not read");
        self.record(&mut Specifiers::default(), Some(refusal))
    }

    /// Gives each parameter of `<int A, size_t B>` a value in `scope`, if all are integers.
    fn bind_parameters(&mut self, scope: ScopeId) -> Option<()> {
        self.cursor.eat("<").then_some(())?;
        for value in ARGUMENTS {
            self.at_type().then_some(())?;
            let (ty, name) = (self.type_id().ok()?.ty, self.cursor.name().ok()?);
            let bound = convert(Ok(Integer::size(value as u64)), ty, &name.location).ok();
            let bound = bound.filter(|bound| bound.value == value)?;
            self.scopes.declare(scope, &name.text, Entity::Constant(Ok(bound)), name.branch);
            if !self.cursor.eat(",") {
                return self.cursor.eat(">").then_some(());
            }
        }
        None
    }
}
