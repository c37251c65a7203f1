#pragma once

#define PANTRY_BEGIN namespace pantry {
#define PANTRY_END }

PANTRY_BEGIN
class Recipe {
public:
    explicit Recipe(int servings);
    int grams_for(int guests) const;
    int minutes() const;

private:
    struct Timer;
    int servings_, grams_;
    Timer *timer_;
};
PANTRY_END
