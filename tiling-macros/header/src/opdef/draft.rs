//! An `OpDef` while its constructor runs: what has been said so far, with nothing resolved.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::model::{Arity, AttrType, AttrValue};
use crate::error::Location;

pub(super) type Shared<T> = Rc<RefCell<T>>;

/// Things in the order of their first mention. A second mention of a name means the same thing.
pub(super) struct ByName<T> {
    items: Vec<Shared<T>>,
    positions: HashMap<String, usize>,
}

impl<T: Clone> ByName<T> {
    pub(super) fn get_or_add(&mut self, name: &str, new: impl FnOnce() -> T) -> Shared<T> {
        let position = *self.positions.entry(name.to_owned()).or_insert(self.items.len());
        if position == self.items.len() {
            self.items.push(Rc::new(new().into()));
        }
        self.items[position].clone()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Shared<T>> {
        self.items.get(*self.positions.get(name)?)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Shared<T>> {
        self.items.iter()
    }

    pub(super) fn to_vec(&self) -> Vec<T> {
        self.items.iter().map(|item| item.borrow().clone()).collect()
    }
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: HashMap::new() }
    }
}

/// As in C++, a copy shares nothing with its original.
impl<T: Clone> Clone for ByName<T> {
    fn clone(&self) -> Self {
        let items = self.to_vec().into_iter().map(|item| Rc::new(item.into())).collect();
        Self { items, positions: self.positions.clone() }
    }
}

#[derive(Default)]
pub(super) struct Op {
    /// The tensors that every SoC starts from.
    pub(super) common: Config,
    pub(super) attrs: ByName<Attr>,
    /// With the call of `AddConfig`.
    pub(super) configs: BTreeMap<String, (Location, Config)>,
}

#[derive(Clone, Default)]
pub(super) struct Config {
    pub(super) inputs: ByName<Tensor>,
    pub(super) outputs: ByName<Tensor>,
    pub(super) kernel_file: Option<String>,
    pub(super) kernel_entry: Option<String>,
}

impl Config {
    /// What a copy draws from the budget.
    pub(super) fn cost(&self) -> usize {
        self.inputs.items.len() + self.outputs.items.len()
    }
}

#[derive(Clone)]
pub(super) struct Tensor {
    pub(super) name: String,
    pub(super) location: Location,
    pub(super) arity: Arity,
    pub(super) value_dependent: bool,
    pub(super) is_scalar: bool,
    pub(super) dtypes: Option<Codes>,
    /// The dtypes that `To` gives a scalar, in place of its own.
    pub(super) to: Option<Codes>,
    pub(super) formats: Option<Codes>,
    pub(super) follows: Option<Follow>,
}

impl Tensor {
    pub(super) fn new(name: &str, location: &Location) -> Self {
        Self {
            name: name.to_owned(),
            location: location.clone(),
            arity: Arity::Required,
            value_dependent: false,
            is_scalar: false,
            dtypes: None,
            to: None,
            formats: None,
            follows: None,
        }
    }
}

/// The dtypes or the formats of a tensor.
#[derive(Clone)]
pub(super) struct Codes {
    pub(super) location: Location,
    pub(super) rule: Rule,
}

#[derive(Clone)]
pub(super) enum Rule {
    /// `DataType` or `Format`: one for each column.
    Columns(Rc<[u8]>),
    /// `DataTypeList` or `FormatList`: each with every column.
    Choices(Rc<[u8]>),
    /// Whatever the input of this name has.
    SameAs(String),
}

#[derive(Clone)]
pub(super) struct Follow {
    pub(super) input: String,
    pub(super) dtype: bool,
    pub(super) format: bool,
}

#[derive(Clone)]
pub(super) struct Attr {
    pub(super) name: String,
    pub(super) location: Location,
    pub(super) is_optional: bool,
    pub(super) ty: Option<AttrType>,
    pub(super) value: Option<AttrValue>,
}
