//! The `ASCENDC_TPL` header of a template key. CANN's build compiles a kernel for each key in it.
//!
//! That build picks runs of digits out of the preprocessor's output, so every value is a decimal.

use std::collections::{BTreeMap, BTreeSet};

use super::text;
use crate::key::{KeyLayout, Part, PartValue, TemplateKind};
use crate::op::Strategy;
use crate::{Error, Result};

/// For each part, some of its values. It stands for all of their combinations.
type Product = Vec<Vec<u64>>;

/// The strategies share `layout`.
pub(super) fn key_header(op: &str, layout: &KeyLayout, strategies: &[Strategy]) -> Result<String> {
    let mut by_struct = BTreeMap::<_, BTreeSet<u64>>::new();
    for strategy in strategies {
        let keys = strategy.keys().ok_or_else(|| {
            let message = "has too many combinations for a kernel each; list its parts' `values`";
            Error::refused(&[layout.name], message)
        })?;
        by_struct.entry(strategy.data().name).or_default().extend(keys);
    }
    let mut selected = BTreeSet::new();
    if let Some(key) = by_struct.values().flatten().find(|&key| !selected.insert(key)) {
        let message = format!("key {key} has another struct on some SoCs; choose one SoC");
        return Err(Error::refused(&[op], message));
    }

    let mut body = String::new();
    put!(body, "\n#include \"ascendc/host_api/tiling/template_argument.h\"\n");
    put!(body, "// The kernel's template parameters, in order.");
    for part in layout.parts {
        let named = part
            .declared_values()
            .filter_map(|PartValue { number, name }| Some(format!("{number} ({})", name?)));
        let named = crate::text::choices(named);
        if part.declared_values().any(|value| value.name.is_some()) {
            text::comment(&mut body, "//", &format!("{} is {named}.", part.name));
        }
    }
    let declare = |part: &Part| {
        let values: Vec<_> = part.declared_values().map(|value| value.number).collect();
        call("    ", part, "DECL", &values)
    };
    let declarations: Vec<_> = layout.parts.iter().map(declare).collect();
    put!(body, "ASCENDC_TPL_ARGS_DECL({op},\n{});\n", declarations.join(",\n"));

    // The kernel of a key without data has the same entry as the others, and so their struct.
    let layouts = strategies.iter().map(|strategy| strategy.data());
    let with_data = BTreeSet::from_iter(layouts.filter(|it| it.size > 0).map(|it| it.name));
    let mut groups = Vec::new();
    for (name, keys) in &by_struct {
        for product in products(layout, keys) {
            let parts = layout.parts.iter().zip(&product);
            let mut lines: Vec<_> =
                parts.map(|(part, values)| call("        ", part, "SEL", values)).collect();
            if with_data.len() > 1 && with_data.contains(name) {
                lines.push(format!("        ASCENDC_TPL_TILING_STRUCT_SEL({name})"));
            }
            groups.push(format!("    ASCENDC_TPL_ARGS_SEL(\n{})", lines.join(",\n")));
        }
    }
    put!(body, "ASCENDC_TPL_SEL(\n{});\n", groups.join(",\n"));

    let mut out = text::banner(op);
    text::guarded(&mut out, "KEYS", op, &[declarations, groups].concat().concat(), &body);
    Ok(out)
}

fn call(indent: &str, part: &Part, role: &str, values: &[u64]) -> String {
    let (kind, list) = match part.template_kind() {
        Some(TemplateKind::Uint { bits }) if role == "DECL" => {
            ("UINT", format!("{bits}, ASCENDC_TPL_UI_LIST, "))
        }
        Some(TemplateKind::Uint { .. }) => ("UINT", "ASCENDC_TPL_UI_LIST, ".to_owned()),
        Some(TemplateKind::Bool) => ("BOOL", String::new()),
        Some(TemplateKind::Format) => ("FORMAT", String::new()),
        // Unlike DATATYPE, this gives the kernel the number, and so serves any part of 8 bits.
        Some(TemplateKind::Byte) | None => ("DTYPE", String::new()),
    };
    let opening = format!("{indent}ASCENDC_TPL_{kind}_{role}({}, {list}", part.name);
    text::wrapped(&opening, values.iter().map(u64::to_string), ")")
}

/// Products that have each of the keys once, and no other.
fn products(layout: &KeyLayout, keys: &BTreeSet<u64>) -> Vec<Product> {
    let single = |&key: &u64| {
        layout.values(key).map(|it| Vec::from_iter(it.1.map(|it| it.number))).collect()
    };
    let mut products: Vec<Product> = keys.iter().map(single).collect();
    for part in 0..layout.parts.len() {
        // Products that differ in this part alone become one.
        let mut merged = BTreeMap::<Product, Vec<u64>>::new();
        for mut product in products {
            let values = std::mem::take(&mut product[part]);
            merged.entry(product).or_default().extend(values);
        }
        let restore = |(mut product, values): (Product, _)| {
            product[part] = values;
            product
        };
        products = merged.into_iter().map(restore).collect();
    }
    products
}
