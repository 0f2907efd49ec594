// The definition of `Echo` in cpp_tilings.cpp. The command reads it, and nothing compiles it.
#include "register/op_def_registry.h"

namespace ops {
class Echo : public OpDef {
 public:
  explicit Echo(const char *name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("axes").ValueDepend(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
    Attr("count").Int();
    Attr("scale").AttrType(OPTIONAL).Float(0.5);
    Attr("keep").AttrType(OPTIONAL).Bool(true);
    Attr("mode").AttrType(OPTIONAL).String("none");
    Attr("pads").AttrType(OPTIONAL).ListInt({1, 2});
    Attr("weights").AttrType(OPTIONAL).ListFloat({});
    Attr("flags").AttrType(OPTIONAL).ListBool({});
    Attr("groups").AttrType(OPTIONAL).ListListInt({});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Echo);
}  // namespace ops
