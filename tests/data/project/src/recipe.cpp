#include "pantry/recipe.hpp"

PANTRY_BEGIN

struct Recipe::Timer {
    int seconds;
};

namespace {

constexpr int most_guests() { return 12; }

template <typename Number>
Number clamp(Number value, Number low, Number high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

}  // namespace

Recipe::Recipe(int servings) : servings_{servings}, grams_(0), timer_(nullptr) {
    for (int serving = 0; serving < servings_; ++serving) {
        grams_ += 150 - serving;
    }
}

int Recipe::grams_for(int guests) const {
    static_assert(most_guests() > 0, "a meal needs a guest");
    const int seated = clamp(guests, 1, most_guests());
    return grams_ * seated / (servings_ ? servings_ : 1);
}

int Recipe::minutes() const {
    int whole = timer_ == nullptr ? 0 : timer_->seconds / 60;
    while (whole % 5 != 0) {
        whole = whole + 1;
    }
    return whole;
}

PANTRY_END
