#ifndef TIMETABLE_CLOCK_H
#define TIMETABLE_CLOCK_H

#include <cstddef>

#define TIMETABLE_CLOCK_TEXT_SIZE 8

// Also called from the departure boards' firmware, which is written in C.
extern "C" int timetable_parse_clock(const char* text);

namespace timetable {

constexpr int kMinutesPerHour = 60;
constexpr int kMinutesPerDay = 24 * kMinutesPerHour;

class ClockTime {
 public:
  ClockTime() : minutes_(0) {}
  explicit ClockTime(int minutes);

  static ClockTime FromText(const char* text);

  int minutes() const { return minutes_; }
  ClockTime Plus(int minutes) const;
  bool IsBefore(const ClockTime& other) const;
  void Format(char* text, std::size_t size) const;

 private:
  int minutes_;
};

inline int MinutesBetween(const ClockTime& earlier, const ClockTime& later) {
  return (later.minutes() - earlier.minutes() + kMinutesPerDay) % kMinutesPerDay;
}

}  // namespace timetable

#endif
