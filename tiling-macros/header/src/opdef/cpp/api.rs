//! The methods of CANN's `OpDef` classes, and the few of the standard library's.

use std::collections::HashSet;
use std::rc::Rc;

use super::value::Value;
use super::{Machine, beyond};
use crate::error::{Location, Result};
use crate::integer::Integer;
use crate::lex::Token;
use crate::opdef::draft::{Attr, Codes, Config, Follow, Rule, Tensor};
use crate::opdef::model::{Arity, AttrType};

const OP_METHODS: &str = "Input Output Attr AICore AICPU HostCPU MC2";

/// Methods that change nothing of what a tiling is called with. Their arguments are not read.
const WITHOUT_BEARING: &str = "Comment Version EnableFallBack FormatMatchMode SetInferShape \
    SetInferShapeRange SetInferDataType SetTiling SetCheckSupport SetOpSelectFormat \
    SetOpSupportInfo SetOpSpecInfo SetParamGeneralize LaunchWithZeroEleOutputTensors \
    DynamicCompileStaticFlag DynamicFormatFlag DynamicRankSupportFlag DynamicShapeSupportFlag \
    NeedCheckSupportFlag PrecisionReduceFlag UnknownShapeFormat DataTypeForBinQuery \
    FormatForBinQuery AutoContiguous IgnoreContiguous InitValue OutputShapeDependOnCompute reserve";

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether a constructor may call this without `this->`.
pub(super) fn is_op_method(name: &str) -> bool {
    has(OP_METHODS, name) || has(WITHOUT_BEARING, name)
}

impl<'a> Machine<'a> {
    /// Reads the arguments of a method, and calls it.
    pub(super) fn method(&mut self, object: Value<'a>, name: &Token) -> Result<Value<'a>> {
        let (method, at) = (&*name.text, &name.location);
        let unknown = || beyond(format_args!("this use of `{method}`"), at);
        if !self.cursor.at("(") {
            return Err(unknown());
        }
        if matches!(object, Value::Unrelated) || has(WITHOUT_BEARING, method) {
            self.cursor.skip();
            return Ok(object);
        }
        let arguments = self.arguments()?;
        let result = match (&object, method, &arguments[..]) {
            (Value::Op, "AICore", []) => Some(Value::Core),
            (Value::Op, "AICPU" | "HostCPU" | "MC2", []) => Some(Value::Unrelated),
            (Value::Op, "Attr", [Value::Text(name)]) => Some(self.attr(name, at)),
            (Value::Op, _, [Value::Text(name)]) => tensor(&mut self.op.common, method, name, at),
            (Value::Core, "AddConfig", _) => self.add_config(&arguments, at)?.map(|()| object),
            (Value::Config(config), _, [Value::Text(name)]) => {
                tensor(&mut config.borrow_mut(), method, name, at)
            }
            (Value::Config(config), "ExtendCfgInfo", [Value::Text(key), Value::Text(value)]) => {
                match &**key {
                    "opFile.value" => config.borrow_mut().kernel_file = Some(value.to_string()),
                    "opInterface.value" => {
                        config.borrow_mut().kernel_entry = Some(value.to_string())
                    }
                    _ => {}
                }
                Some(object)
            }
            (Value::Tensor(tensor), _, [Value::List(items)]) => {
                // `{list}` is a copy of the list.
                let items = match &items.borrow()[..] {
                    [Value::List(inner)] => inner.clone(),
                    _ => items.clone(),
                };
                self.budget.spend(items.borrow().len(), at)?;
                set_codes(&mut tensor.borrow_mut(), method, &items.borrow(), at)?;
                Some(object)
            }
            (Value::Tensor(tensor), ..) => {
                set_property(&mut tensor.borrow_mut(), method, &arguments, at)
                    .map(|()| object.clone())
            }
            (Value::Attr(attr), ..) => {
                // The copy pays for the elements of a default.
                arguments.iter().try_for_each(|value| self.copy(value, None, at).map(drop))?;
                set_attr(&mut attr.borrow_mut(), method, &arguments).map(|()| object.clone())
            }
            (Value::Text(_), "c_str", []) => Some(object),
            (Value::List(items), "size", []) => {
                Some(Value::Int(Integer::size(items.borrow().len() as u64)))
            }
            (Value::List(items), "begin" | "cbegin", []) => Some(Value::Begin(items.clone())),
            (Value::List(items), "end" | "cend", []) => Some(Value::End(items.clone())),
            (
                Value::List(items),
                "push_back" | "emplace_back",
                [item @ (Value::DType(_) | Value::Format(_))],
            ) => {
                items.borrow_mut().push(item.clone());
                Some(Value::Void)
            }
            _ => None,
        };
        result.ok_or_else(unknown)
    }

    fn attr(&mut self, name: &str, at: &Location) -> Value<'a> {
        Value::Attr(self.op.attrs.get_or_add(name, || Attr {
            name: name.to_owned(),
            location: at.clone(),
            is_optional: false,
            ty: None,
            value: None,
        }))
    }

    fn add_config(&mut self, arguments: &[Value], at: &Location) -> Result<Option<()>> {
        let (soc, config) = match arguments {
            [Value::Text(soc)] => (soc, Config::default()),
            [Value::Text(soc), Value::Config(config)] => (soc, config.borrow().clone()),
            _ => return Ok(None),
        };
        self.budget.spend(config.cost(), at)?;
        self.op.configs.insert(soc.to_string(), (at.clone(), config));
        Ok(Some(()))
    }
}

fn tensor<'a>(config: &mut Config, side: &str, name: &str, at: &Location) -> Option<Value<'a>> {
    let tensors = match side {
        "Input" => &mut config.inputs,
        "Output" => &mut config.outputs,
        _ => return None,
    };
    Some(Value::Tensor(tensors.get_or_add(name, || Tensor::new(name, at))))
}

fn set_codes(tensor: &mut Tensor, method: &str, items: &[Value], at: &Location) -> Result<()> {
    let is_dtype = method.starts_with("DataType");
    let codes = items.iter().map(|item| match (item, method) {
        (Value::DType(code), "DataType" | "DataTypeList") => Some(*code),
        (Value::Format(code), "Format" | "FormatList") => Some(*code),
        _ => None,
    });
    let codes: Option<Rc<[u8]>> = codes.collect();
    let codes = codes.ok_or_else(|| beyond(format_args!("this use of `{method}`"), at))?;
    let slot = if is_dtype { &mut tensor.dtypes } else { &mut tensor.formats };
    let is_choice = method.ends_with("List");
    let changes_form =
        slot.as_ref().is_some_and(|old| matches!(old.rule, Rule::Choices(_)) != is_choice);
    let repeats = is_choice && HashSet::<&u8>::from_iter(codes.iter()).len() < codes.len();
    // CANN logs each of these, and goes on without the call.
    if !(codes.is_empty() || changes_form || repeats) {
        let rule = if is_choice { Rule::Choices(codes) } else { Rule::Columns(codes) };
        *slot = Some(Codes { location: at.clone(), rule });
    }
    Ok(())
}

fn set_property(
    tensor: &mut Tensor,
    method: &str,
    arguments: &[Value],
    at: &Location,
) -> Option<()> {
    let codes = |rule| Some(Codes { location: at.clone(), rule });
    let takes_to = tensor.is_scalar && tensor.follows.is_none();
    match (method, arguments) {
        ("ParamType", [Value::Word("REQUIRED")]) => tensor.arity = Arity::Required,
        ("ParamType", [Value::Word("OPTIONAL" | "VIRTUAL")]) => tensor.arity = Arity::Optional,
        ("ParamType", [Value::Word("DYNAMIC")]) => tensor.arity = Arity::Dynamic,
        ("ValueDepend", [Value::Word(option), ..]) => {
            tensor.value_dependent = matches!(*option, "REQUIRED" | "OPTIONAL");
        }
        ("Scalar" | "ScalarList", []) => tensor.is_scalar = true,
        ("To", [Value::DType(code)]) if takes_to => {
            tensor.to = codes(Rule::Choices([*code].into()))
        }
        ("To", [Value::Text(input)]) if takes_to => {
            tensor.to = codes(Rule::SameAs(input.to_string()))
        }
        ("Follow", [Value::Text(input), what @ ..]) if tensor.to.is_none() => {
            let (dtype, format) = match what {
                [] | [Value::Word("ALL")] => (true, true),
                [Value::Word(what)] => (*what == "DTYPE", *what == "FORMAT"),
                _ => return None,
            };
            tensor.follows = Some(Follow { input: input.to_string(), dtype, format });
        }
        _ => return None,
    }
    Some(())
}

fn set_attr(attr: &mut Attr, method: &str, arguments: &[Value]) -> Option<()> {
    if let ("AttrType", [Value::Word(option)]) = (method, arguments) {
        attr.is_optional |= *option == "OPTIONAL";
        return Some(());
    }
    let ty = AttrType::from_method(method)?;
    attr.value = match arguments {
        [] => attr.value.take().filter(|_| attr.ty == Some(ty)),
        [value] => Some(value.to_attr(ty)?),
        _ => return None,
    };
    attr.ty = Some(ty);
    Some(())
}
