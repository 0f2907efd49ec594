#include "register/op_def_registry.h"

namespace ops {
class Scale : public OpDef {
public:
    explicit Scale(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16})
            .FormatList({ge::FORMAT_ND});
        this->Input("Gamma").ParamType(OPTIONAL)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_FRACTAL_NZ, ge::FORMAT_ND});
        this->Input("sizes").ParamType(REQUIRED).ValueDepend(REQUIRED)
            .DataTypeList({ge::DT_INT64}).FormatList({ge::FORMAT_ND});
        this->Output("x").ParamType(REQUIRED).Follow("x");
        this->Output("ys").ParamType(DYNAMIC)
            .DataType({ge::DT_INT8, ge::DT_INT8, ge::DT_INT4})
            .FormatList({ge::FORMAT_ND});
        this->Attr("axis").Int();
        this->Attr("epsilon").AttrType(OPTIONAL).Float(1.2345678e-6f);
        this->Attr("mode").AttrType(OPTIONAL).String("half_even");
        this->Attr("dst_type").AttrType(OPTIONAL).Int(ge::DT_INT8);
        this->Attr("pads").AttrType(OPTIONAL).ListInt({1, 2});
        this->AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Scale);

class Cast : public OpDef {
public:
    explicit Cast(const char* name) : OpDef(name) {
        this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_INT8}).FormatList({ge::FORMAT_ND});
        this->Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        this->AICore().AddConfig("ascend910b");
        OpAICoreConfig wider;
        wider.Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
        wider.Output("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        this->AICore().AddConfig("ascend950", wider);
    }
};
OP_ADD(Cast);
}  // namespace ops
