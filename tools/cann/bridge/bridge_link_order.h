// Keeps our registrations in force, whatever else is linked into the library and in whatever order.
//
// Within a library CANN lets each registration overwrite the one before, and static initialisers
// run in link order. So an OpDef linked after the bridge would bring back its C++ tiling, or
// replace our parse with its empty one. No priority runs later than theirs. Instead the linker's
// `--wrap` sends CANN's constructors through here, and we register again after anyone who names our
// operator.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "register/op_impl_registry.h"

namespace {

// Defined by the bridge. The index is that of our operator of this name, once the catalog is
// loaded.
std::optional<size_t> RegisteredIndex(const char *name);
void RegisterOperator(size_t index);

using Registration = gert::OpImplRegisterV2;

class Rivals {
 public:
  static Rivals &Get() {
    static Rivals rivals;
    return rivals;
  }

  // Our own registrations pass through here too, so after them this tells whether the flags were
  // given.
  bool is_watching() const { return watching_; }

  void Named(const Registration *draft, const char *name) {
    watching_ = true;
    drafts_.erase(draft);
    if (overruling_) return;
    if (auto index = RegisteredIndex(name)) drafts_[draft] = *index;
  }

  void Committed(const Registration *draft) {
    auto found = drafts_.find(draft);
    if (found != drafts_.end()) Overrule(found->second);
  }

  // Registers one of our operators, over whatever is there.
  void Overrule(size_t index) {
    overruling_ = true;
    RegisterOperator(index);
    overruling_ = false;
  }

 private:
  // No lock: only static initialisers come here, and the loader runs one at a time.
  std::map<const Registration *, size_t> drafts_;
  bool watching_ = false, overruling_ = false;
};

}  // namespace

// The constructors of gert::OpImplRegisterV2: from a name, a copy and a move. The last two commit.
// The real ones are weak, so that a link without the flags still gives a library that loads.
extern "C" {
[[gnu::weak]] void __real__ZN4gert16OpImplRegisterV2C1EPKc(Registration *, const char *);
[[gnu::weak]] void __real__ZN4gert16OpImplRegisterV2C1ERKS0_(Registration *, const Registration *);
[[gnu::weak]] void __real__ZN4gert16OpImplRegisterV2C1EOS0_(Registration *, Registration *);

#pragma GCC visibility push(hidden)
void __wrap__ZN4gert16OpImplRegisterV2C1EPKc(Registration *self, const char *name) {
  __real__ZN4gert16OpImplRegisterV2C1EPKc(self, name);
  Rivals::Get().Named(self, name);
}

void __wrap__ZN4gert16OpImplRegisterV2C1ERKS0_(Registration *self, const Registration *draft) {
  __real__ZN4gert16OpImplRegisterV2C1ERKS0_(self, draft);
  Rivals::Get().Committed(draft);
}

void __wrap__ZN4gert16OpImplRegisterV2C1EOS0_(Registration *self, Registration *draft) {
  __real__ZN4gert16OpImplRegisterV2C1EOS0_(self, draft);
  Rivals::Get().Committed(draft);
}
#pragma GCC visibility pop
}
