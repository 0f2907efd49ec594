//! Made-up operators that show what reaches them through the CANN bridge.

#![forbid(unsafe_code)]

use tiling_core::prelude::*;

tiling_cann::export!(
    only = [
        Attrs, Idle, Inferred, NoClass, OnesLike, Optional, Origin, Outcome, Parsed, Repeatable,
        Soc, Tensors, Twice, TwoStructs, Values, Viewed,
    ]
);

#[tiling_data]
struct Text {
    bytes: [u8; 512],
}

/// A plan whose data is `text`, for a test to read back.
fn say(text: &str) -> Result<Plan<Text>> {
    let mut data = Text::default();
    data.bytes[..text.len()].copy_from_slice(text.as_bytes());
    Ok(Plan::new(1, data))
}

fn show<'a>(tensors: impl IntoIterator<Item = Tensor<'a>>) -> String {
    tensors.into_iter().map(|it| format!(" {}{:?}", it.dtype(), it.shape())).collect()
}

#[op_tiling(Tensors)]
fn tensors(
    #[input] first: Option<Tensor>,
    #[input] many: TensorList,
    #[input] last: Tensor,
    #[output] pieces: TensorList,
    #[output] extra: Option<Tensor>,
    #[output] y: Tensor,
) -> Result<Plan<Text>> {
    let slots =
        [show(first), show(many.iter()), show([last]), show(pieces.iter()), show(extra), show([y])];
    say(&slots.join(" |"))
}

/// With no list and no optional input, aclnn writes its table of outputs only once.
#[op_tiling(Optional)]
fn optional(
    #[input] _x: Tensor,
    #[output] first: Option<Tensor>,
    #[output] second: Option<Tensor>,
    #[output] last: Tensor,
    #[attr(default = &[])] axes: &[i64],
) -> Result<Plan<Text>> {
    say(&format!("{} {axes:?}", [show(first), show(second), show([last])].join(" |")))
}

#[op_tiling(Inferred)]
fn inferred(
    #[input(dtype = [F16, F32], rank = 1..)] x: Tensor,
    #[input] _skipped: Option<Tensor>,
    #[input] many: TensorList,
    #[input] size: HostTensor,
    #[output(dtype = to, shape = &x.shape()[1..])] _rest: Tensor,
    #[output(dtype = many, shape = many)] _copies: TensorList,
    #[output(shape = [size.ints()?.sum::<i64>()])] _sized: Tensor,
    #[attr(default = I8)] to: DType,
) -> Result<Plan<Text>> {
    say(&format!("{to}{}{}{:?}", show([x]), show(many.iter()), size.shape()))
}

#[op_tiling(Viewed)]
fn viewed(
    #[input] x: StridedTensor,
    #[input] _plain: Tensor,
    #[output] _y: Tensor,
) -> Result<Plan<Text>> {
    say(&format!("{:?} {:?} {}", x.shape(), x.strides(), x.offset()))
}

#[op_tiling(Origin)]
fn origin(#[input] x: Tensor, #[output] y: Tensor) -> Result<Plan<Text>> {
    let show = |it: Tensor| {
        let (shape, format, sub_format) = (it.shape(), it.format(), it.format().sub_format());
        format!("{format}/{sub_format}{shape:?} from {}{:?}", it.origin_format(), it.origin_shape())
    };
    say(&format!("{}, {}", show(x), show(y)))
}

#[op_tiling(Values)]
fn values(
    #[input] skipped: Option<Tensor>,
    #[input] axes: HostTensor,
    #[input] lists: TensorList<HostTensor>,
    #[output] y: Tensor,
) -> Result<Plan<Text>> {
    let _ = (skipped, y);
    let all = [axes].into_iter().chain(lists.iter()).map(|it| Ok(Vec::from_iter(it.ints()?)));
    say(&format!("{:?}", all.collect::<Result<Vec<_>>>()?))
}

#[tiling_enum]
enum Pace {
    Slow,
    Fast,
}

/// The `bool` and the string leave all that follows them unaligned.
#[op_tiling(Attrs)]
fn attrs(
    #[input] _x: Tensor,
    #[output] _y: Tensor,
    #[attr] flag: bool,
    #[attr] int: i64,
    #[attr] text: &str,
    #[attr] float: f32,
    #[attr] ints: &[i64],
    #[attr] floats: &[f32],
    #[attr] flags: &[bool],
    #[attr] texts: &[String],
    #[attr] nested: &[Vec<i64>],
    #[attr] dtypes: &[DType],
    #[attr(default = Pace::Slow)] pace: Pace,
    #[attr(default = F16)] dtype: DType,
) -> Result<Plan<Text>> {
    let scalars = format!("{flag} {int} {text:?} {float} {pace:?} {dtype}");
    say(&format!("{scalars} {ints:?} {floats:?} {flags:?} {texts:?} {nested:?} {dtypes:?}"))
}

struct Info(String);

impl CompileInfo for Info {
    fn parse(json: &str, platform: &Platform) -> Result<Self> {
        ensure!(json != "[]", [], "is {json}, but must be an object");
        Ok(Self(format!("<{json}> on {} cores", platform.aiv_cores)))
    }
}

/// CANN's parse step does not know the attr.
#[op_tiling(Parsed)]
fn parsed(
    #[input] _x: Tensor,
    #[output] _y: Tensor,
    #[attr] _required: bool,
    #[compile_info] info: &Info,
) -> Result<Plan<Text>> {
    say(&info.0)
}

#[op_tiling(Soc)]
fn soc(platform: &Platform, #[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Text>> {
    say(&format!("{platform:?}"))
}

#[op_tiling(Repeatable)]
fn repeatable(asked: Determinism, #[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Text>> {
    say(&format!("{} {}", asked.enabled, asked.level))
}

#[op_tiling(Outcome)]
fn outcome(#[input] _x: Tensor, #[output] _y: Tensor, #[attr] want: &str) -> Result<Plan<Text>> {
    match want {
        "plain" => say(want),
        "everything" => Ok(Plan::new(3, Text::default())
            .workspace(1 << 40)
            .workspace(0)
            .workspace(7)
            .atomic_clean(true)
            .tiling_cond(-4)
            .schedule_mode(1)
            .local_memory_size(4096)
            .aicpu_block_dim(5)),
        "simt" => Ok(say(want)?.simt_block_dim([6, 7, 8]).simt_grid_dim([9, 10, 11])),
        "panic" => panic!("as asked"),
        _ => refuse!([want, platform], "cannot do {want}"),
    }
}

#[op_tiling(Idle)]
fn idle(#[input] x: Tensor, #[output(shape = x, dtype = x)] _y: Tensor) -> Result<Plan<NoData>> {
    Ok(Plan::new(1, NoData).skip_launch(x.elements() == 0))
}

/// The stock library has an operator of this name too.
#[op_tiling(OnesLike)]
fn ones_like(#[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Text>> {
    say("the probes' own")
}

#[tiling_data]
struct Inner {
    count: u32,
}

#[tiling_data]
struct Outer {
    flag: bool,
    inner: Inner,
    small: u8,
    grid: [u16; 3],
    last: f32,
}

#[tiling_enum]
enum Size {
    Small = 10,
    Large = 20,
}

#[op_args(TwoStructs)]
struct TwoStructs<'a> {
    #[input]
    x: Tensor<'a>,
    #[output]
    _y: Tensor<'a>,
}

#[op_tiling(TwoStructs, priority = 1, keys = Size::Small)]
fn small(args: &TwoStructs) -> Result<Plan<Inner, Size>> {
    if args.x.elements() > 8 {
        decline!("too large");
    }
    Ok(Plan::new(1, Inner { count: 1 }).key(Size::Small))
}

#[op_tiling(TwoStructs, priority = 2, keys = Size::Large)]
fn large(_: &TwoStructs) -> Result<Plan<Outer, Size>> {
    Ok(Plan::new(2, Outer { flag: true, ..Outer::default() }).key(Size::Large))
}

#[tiling_data]
struct Table {
    rows: [Inner; 2],
}

/// CANN's macros have no array of structs.
#[op_tiling(NoClass)]
fn no_class(#[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Table>> {
    Ok(Plan::new(1, Table::default()))
}

#[op_tiling(Unchosen)]
fn unchosen() -> Result<Plan<Text>> {
    say("is linked in, but not exported")
}

#[op_tiling(Twice)]
fn once(#[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Text>> {
    say("once")
}

#[op_tiling(Twice)]
fn again(#[input] _x: Tensor, #[output] _y: Tensor) -> Result<Plan<Text>> {
    say("again")
}
