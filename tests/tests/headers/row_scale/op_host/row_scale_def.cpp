#include "register/op_def_registry.h"

namespace ops {
class RowScale : public OpDef {
public:
    explicit RowScale(const char* name) : OpDef(name)
    {
        this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16});
        this->Input("rowScale").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT});
        this->Output("y").Follow("x");
        this->Attr("epsilon").AttrType(OPTIONAL).Float(1e-6);
        this->AICore().AddConfig("ascend910b");
    }
};
OP_ADD(RowScale);
}
