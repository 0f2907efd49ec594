// Generated from the Rust definition of MyOp. Edit that, not this file.

#include "register/op_def_registry.h"

namespace ops {

/// `y = x1 + alpha * x2`.
class MyOp : public OpDef {
public:
    explicit MyOp(const char *name) : OpDef(name)
    {
        this->Input("x1")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND})
            .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND})
            .AutoContiguous();
        this->Input("x2")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND})
            .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND})
            .AutoContiguous();
        this->Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND})
            .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Attr("alpha").AttrType(OPTIONAL).Float(1.0f);

        OpAICoreConfig ascend910b("ascend910b");

        OpAICoreConfig ascend910_93("ascend910_93");

        OpAICoreConfig ascend950("ascend950");

        // Your own lines go below. They are kept when this file is generated again.
        // Your own lines end above.

        this->AICore().AddConfig("ascend910b", ascend910b);
        this->AICore().AddConfig("ascend910_93", ascend910_93);
        this->AICore().AddConfig("ascend950", ascend950);
    }
};

OP_ADD(MyOp);

}  // namespace ops
