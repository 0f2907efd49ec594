//! `matches = "op_def.cpp"`: the comparisons that need types or values, for generated constants.

use super::combinations::Fitting;
use super::{AttrKind, Signature};
use crate::layout::message::{Fault, Message};
use crate::{DType, DTypeSet, Family, Format};

/// The tensors of an `OpDef` on one SoC.
#[derive(Debug)]
pub struct Config {
    /// As `AddConfig` names it.
    pub soc: &'static str,
    pub columns: usize,
    /// By position in our signature; `None` for one that this SoC lacks.
    pub tensors: &'static [Option<Cells>],
}

/// One tensor's dtype and format in each column, as codes.
#[derive(Debug)]
pub struct Cells {
    /// The file and the line.
    pub place: &'static str,
    pub dtypes: &'static [u8],
    pub formats: &'static [u8],
}

/// One column of an `OpDef`.
#[derive(Clone, Copy)]
pub struct Defined {
    pub(crate) config: &'static Config,
    pub(crate) index: usize,
}

/// Stands for a tensor in a dtype rule that a constant evaluates.
#[derive(Clone, Copy)]
pub struct Cell(pub(super) Option<(DType, Format)>);

impl Cell {
    pub const fn dtype(self) -> DType {
        if let Some((dtype, _)) = self.0 { dtype } else { DType::Undefined }
    }

    /// All tensors of a list have the dtype of its column.
    pub const fn get(self, _: usize) -> Self {
        self
    }
}

impl Defined {
    pub const fn cell(self, position: usize) -> Cell {
        let Some(cells) = &self.config.tensors[position] else { return Cell(None) };
        let dtype = DType::from_code(cells.dtypes[self.index] as i64);
        let dtype = if let Some(dtype) = dtype { dtype } else { DType::Undefined };
        Cell(Some((dtype, Format::from_code(cells.formats[self.index] as u32))))
    }

    /// Says that the tensor at `position` is the first that a call of this column fails at.
    pub(super) const fn refusal(self, signature: &Signature, position: usize) -> Message {
        let mut message = Message::new("`").text(signature.tensor_at(position).name);
        if let (Some(cells), Cell(Some((dtype, format)))) =
            (&self.config.tensors[position], self.cell(position))
        {
            message = message.text("` would be refused as ").text(dtype.name());
            if format.code() != Format::ND.code() {
                message = message.text(" ").text(if let Some(name) = format.name() {
                    name
                } else {
                    "in that format"
                });
            }
            message = message.text(", but ").text(cells.place).text(" gives it that in column ");
        }
        message
            .count(self.index + 1)
            .text(" of ")
            .count(self.config.columns)
            .text(" for ")
            .text(self.config.soc)
    }
}

/// What follows `dtype =`. A constant cannot call a trait's method, so each type has its own.
pub struct Allowed<T>(pub T);

macro_rules! allowed {
    ($([$($generics:tt)*] $ty:ty => |$rule:ident| $set:expr;)*) => {$(
        impl<$($generics)*> Allowed<$ty> {
            pub const fn dtypes(self) -> DTypeSet {
                let $rule = self.0;
                $set
            }
        }
    )*};
}

allowed! {
    [] DType => |dtype| DTypeSet::of(&[dtype]);
    [const N: usize] [DType; N] => |dtypes| DTypeSet::of(&dtypes);
    [const N: usize] &[DType; N] => |dtypes| DTypeSet::of(dtypes);
    [] &[DType] => |dtypes| DTypeSet::of(dtypes);
    [] DTypeSet => |dtypes| dtypes;
    [] Option<DType> => |dtype| if let Some(dtype) = dtype { DTypeSet::of(&[dtype]) } else { DTypeSet::ALL };
    [] Cell => |cell| if let Some((dtype, _)) = cell.0 { DTypeSet::of(&[dtype]) } else { DTypeSet::ALL };
}

/// Goes through the columns of a signature's `OpDef`, up to the first that it would refuse.
pub struct Columns {
    signature: &'static Signature,
    /// The families that have a tiling; empty for all.
    families: &'static [Family],
    next: (usize, usize),
    refused: Option<(Defined, usize)>,
}

impl Columns {
    pub const fn new(signature: &'static Signature, families: &'static [Family]) -> Self {
        Self { signature, families, next: (0, 0), refused: None }
    }

    pub const fn next_column(&mut self) -> Option<Defined> {
        while self.refused.is_none() && self.next.0 < self.signature.defined.len() {
            let (config, index) = (&self.signature.defined[self.next.0], self.next.1);
            if index < config.columns && is_among(self.families, config) {
                self.next.1 += 1;
                return Some(Defined { config, index });
            }
            self.next = (self.next.0 + 1, 0);
        }
        None
    }

    /// The table of this index, as it holds for `column`. A constant cannot call a `when`.
    pub const fn tie(&self, column: Defined, index: usize) -> Fitting {
        let table = &self.signature.combinations[index];
        let holds = table.when.is_none() && is_among(table.families, column.config);
        let family = if holds { Some(Family::from_name(column.config.soc)) } else { None };
        Fitting::new(self.signature, table, family)
    }

    /// `ruled` is what each tensor's dtype rule allows in `column`.
    pub const fn check(&mut self, column: Defined, ruled: &[DTypeSet], ties: &mut [Fitting]) {
        let mut position = 0;
        while position < ruled.len() && self.refused.is_none() {
            if let Cell(Some((dtype, format))) = column.cell(position)
                && !(ruled[position].contains(dtype)
                    && has_format(self.signature.tensor_at(position).formats, format)
                    && Fitting::narrow_all(ties, position, dtype, format))
            {
                self.refused = Some((column, position));
            }
            position += 1;
        }
    }

    /// The refusal, if it is of the tensor at `position`.
    pub const fn fault_of(&self, position: usize) -> Fault {
        match self.refused {
            Some((column, at)) if at == position => Some(column.refusal(self.signature, at)),
            _ => None,
        }
    }
}

const fn is_among(mut families: &[Family], config: &Config) -> bool {
    let (is_all, family) = (families.is_empty(), Family::from_name(config.soc));
    while let [first, rest @ ..] = families
        && *first as u8 != family as u8
    {
        families = rest;
    }
    is_all || !families.is_empty()
}

pub(super) const fn has_format(mut allowed: &[Format], format: Format) -> bool {
    let is_any = allowed.is_empty();
    while let [first, rest @ ..] = allowed
        && first.code() != format.code()
    {
        allowed = rest;
    }
    is_any || !allowed.is_empty()
}

pub const fn unless(condition: bool, message: &str) -> Fault {
    if condition { None } else { Some(Message::new(message)) }
}

/// The type that an `OpDef` gives an attr of this kind, by its name in case files.
pub const fn attr_type(kind: AttrKind) -> &'static str {
    match kind {
        AttrKind::Bool => "bool",
        AttrKind::Float => "float",
        AttrKind::Int | AttrKind::DType => "int",
        AttrKind::Str | AttrKind::Enum(_) => "str",
        AttrKind::List(AttrKind::Bool) => "list_bool",
        AttrKind::List(AttrKind::Float) => "list_float",
        AttrKind::List(AttrKind::Int | AttrKind::DType) => "list_int",
        AttrKind::List(AttrKind::List(AttrKind::Int)) => "list_list_int",
        AttrKind::List(_) => "",
    }
}

/// The string for an enum's discriminant.
pub const fn variant_name(kind: AttrKind, value: i64) -> &'static str {
    let AttrKind::Enum(layout) = kind else { return "" };
    let mut variants = layout.variants;
    while let [variant, rest @ ..] = variants {
        if variant.value == value {
            return variant.name;
        }
        variants = rest;
    }
    ""
}

/// `op_build` writes six digits of a float into an ini, so `theirs` may be `rounded`.
pub const fn same_float(ours: f32, theirs: f32, rounded: bool) -> bool {
    ours == theirs
        || (ours.is_nan() && theirs.is_nan())
        || (rounded && (ours / theirs - 1.0).abs() <= 5.1e-6)
}
