#ifndef COPSE_BASE_DAMAGE_H_
#define COPSE_BASE_DAMAGE_H_

#include <stdexcept>

namespace copse {

// Models are plain R vectors that anyone can edit, so every index read from
// one is checked where it is used.
class DamagedModel : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void report_damage(
    const char* what) {
  throw DamagedModel(what);
}

inline void require_intact(bool intact, const char* damage) {
  if (!intact) report_damage(damage);
}

}  // namespace copse

#endif  // COPSE_BASE_DAMAGE_H_
