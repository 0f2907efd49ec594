//! Namespaces, classes and the lookup of names in them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Parser;
use super::types::Ty;
use crate::branch::Branch;
use crate::error::{Error, Result};
use crate::expression::Value;
use crate::lex::Token;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(usize);

impl ScopeId {
    pub(super) const GLOBAL: Self = Self(0);
}

/// What a name stands for. Names that cannot be used are kept too, since they hide outer ones.
#[derive(Clone, PartialEq)]
pub(super) enum Entity {
    Namespace(ScopeId),
    Type(Result<Ty>, Option<ScopeId>),
    Constant(Value),
}

pub(super) struct Scopes(Vec<Scope>);

#[derive(Default)]
struct Scope {
    name: Option<Rc<str>>,
    parent: Option<ScopeId>,
    names: HashMap<Rc<str>, Vec<(Entity, Branch)>>,
    /// The namespaces of `using namespace`, or the bases of a class.
    imports: Vec<(ScopeId, Branch)>,
    is_type: bool,
}

/// A name such as `a::b` or `::a`.
pub(super) struct Path<'a> {
    pub(super) rooted: bool,
    pub(super) qualifiers: Vec<&'a Token>,
    pub(super) last: &'a Token,
}

impl Path<'_> {
    pub(super) fn spelled(&self) -> String {
        let parts = self.qualifiers.iter().take(8).chain([&self.last]);
        parts.map(|part| &*part.text).collect::<Vec<_>>().join("::")
    }
}

impl Scopes {
    pub(super) fn new() -> Self {
        Self(vec![Scope::default()])
    }

    fn add(&mut self, scope: Scope) -> ScopeId {
        self.0.push(scope);
        ScopeId(self.0.len() - 1)
    }

    pub(super) fn add_type(&mut self, parent: ScopeId, name: Option<&Token>) -> ScopeId {
        let name = name.map(|name| name.text.clone());
        self.add(Scope { name, parent: Some(parent), is_type: true, ..Scope::default() })
    }

    /// Opens a namespace, or reopens it. An `inline` one is another name for its parent.
    pub(super) fn namespace(&mut self, parent: ScopeId, name: &Rc<str>, inline: bool) -> ScopeId {
        if let Some((Entity::Namespace(scope), _)) = self.own(parent, name).last() {
            return *scope;
        }
        let new = Scope { name: Some(name.clone()), parent: Some(parent), ..Scope::default() };
        let scope = if inline { parent } else { self.add(new) };
        self.declare(parent, name, Entity::Namespace(scope), Branch::CERTAIN);
        scope
    }

    pub(super) fn declare(
        &mut self,
        scope: ScopeId,
        name: &Rc<str>,
        entity: Entity,
        branch: Branch,
    ) {
        self.0[scope.0].names.entry(name.clone()).or_default().push((entity, branch));
    }

    pub(super) fn import(&mut self, into: ScopeId, from: ScopeId, branch: Branch) {
        self.0[into.0].imports.push((from, branch));
    }

    pub(super) fn own(&self, scope: ScopeId, name: &str) -> &[(Entity, Branch)] {
        self.0[scope.0].names.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_type(&self, scope: ScopeId) -> bool {
        self.0[scope.0].is_type
    }

    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.0[scope.0].parent)
    }

    /// Outermost first.
    pub(super) fn names(&self, scope: ScopeId) -> Vec<&str> {
        let mut names: Vec<_> =
            self.outward(scope).filter_map(|s| self.0[s.0].name.as_deref()).collect();
        names.reverse();
        names
    }
}

type Candidates<'s> = Vec<(&'s Entity, Branch)>;

impl<'a> Parser<'a> {
    pub(super) fn path(&mut self) -> Result<Path<'a>> {
        let rooted = self.cursor.eat("::");
        let mut path = Path { rooted, qualifiers: Vec::new(), last: self.cursor.name()? };
        while self.cursor.at("::") && self.cursor.ahead(1).is_name() {
            self.cursor.next();
            path.qualifiers.push(std::mem::replace(&mut path.last, self.cursor.next()));
        }
        Ok(path)
    }

    /// `None` if nothing of that name was declared.
    pub(super) fn look_up(&self, path: &Path) -> Result<Option<Entity>> {
        let mut scope = path.rooted.then_some(ScopeId::GLOBAL);
        for qualifier in &path.qualifiers {
            scope = match self.look_up_one(qualifier, scope)? {
                Some(Entity::Namespace(scope) | Entity::Type(_, Some(scope))) => Some(scope),
                _ => return Ok(None),
            };
        }
        self.look_up_one(path.last, scope)
    }

    pub(super) fn undeclared(&self, path: &Path) -> Error {
        let name = path.spelled();
        path.last.location.error(match self.unit.missing_before(self.cursor.position) {
            Some(missing) => {
                format!("`{name}` is not declared; it may come from {missing}; pass -I or -D")
            }
            None => format!("`{name}` is not declared; include its header or pass -D"),
        })
    }

    fn look_up_one(&self, name: &Token, inside: Option<ScopeId>) -> Result<Option<Entity>> {
        let candidates = match inside {
            Some(scope) => self.members(scope, name)?,
            None => self.in_sight(name)?,
        };
        let branches = &self.unit.branches;
        let mut sure = candidates.iter().filter(|(_, branch)| branches.holds(*branch, self.branch));
        match (sure.next(), candidates.first()) {
            (Some((first, _)), _) if sure.all(|(other, _)| other == first) => {
                Ok(Some((*first).clone()))
            }
            (Some(_), _) => {
                Err(name.location.error(format!("`{}` has more than one meaning here", name.text)))
            }
            (None, Some((_, branch))) => {
                Err(branches.refusal(*branch, &format!("`{}`", name.text), &name.location))
            }
            (None, None) => Ok(None),
        }
    }

    /// A scope's own declarations of a name. They are in doubt if the way there, `via`, is.
    fn declared(&self, scope: ScopeId, via: Branch, name: &Token) -> Result<Candidates<'_>> {
        let own = self.scopes.own(scope, &name.text);
        self.budget.spend(own.len().saturating_sub(1), &name.location)?;
        Ok(own.iter().map(|(entity, branch)| (entity, self.less_sure(via, *branch))).collect())
    }

    fn less_sure(&self, a: Branch, b: Branch) -> Branch {
        if self.unit.branches.holds(a, self.branch) { b } else { a }
    }

    /// A scope and those that it imports, directly or not, but not past one that `hides` them.
    fn reachable(
        &self,
        scope: ScopeId,
        name: &Token,
        hides: impl Fn(ScopeId) -> bool,
    ) -> Result<Vec<(ScopeId, Branch)>> {
        let mut reached = vec![(scope, Branch::CERTAIN)];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(&(scope, via)) = reached.get(next) {
            next += 1;
            let imports = if hides(scope) { &[][..] } else { &self.scopes.0[scope.0].imports };
            self.budget.spend(imports.len(), &name.location)?;
            let imports = imports.iter().map(|&(to, branch)| (to, self.less_sure(via, branch)));
            reached.extend(imports.filter(|&(to, branch)| {
                seen.insert((to, self.unit.branches.holds(branch, self.branch)))
            }));
        }
        Ok(reached)
    }

    /// The lookup of `scope::name`.
    fn members(&self, scope: ScopeId, name: &Token) -> Result<Candidates<'_>> {
        let mut found = Vec::new();
        for (scope, via) in
            self.reachable(scope, name, |s| !self.scopes.own(s, &name.text).is_empty())?
        {
            found.extend(self.declared(scope, via, name)?);
        }
        Ok(found)
    }

    /// The lookup of a bare name. What `using namespace` brings in counts as declared in the
    /// nearest namespace that encloses both the directive and its target.
    fn in_sight(&self, name: &Token) -> Result<Candidates<'_>> {
        let mut waiting = Vec::new();
        for scope in self.scopes.outward(self.scope) {
            let mut found = Vec::new();
            if self.scopes.is_type(scope) {
                found = self.members(scope, name)?;
            } else {
                let reached = self.reachable(scope, name, |_| false)?.into_iter();
                waiting
                    .extend(reached.filter(|(s, _)| !self.scopes.own(*s, &name.text).is_empty()));
                let is_inside = |(inner, _): &mut (ScopeId, Branch)| {
                    self.scopes.outward(*inner).any(|s| s == scope)
                };
                for (inner, via) in waiting.extract_if(.., is_inside) {
                    found.extend(self.declared(inner, via, name)?);
                }
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}
