#include "timetable/clock.h"

#include <cstdio>
#include <cstdlib>

int timetable_parse_clock(const char* text) {
  char* rest = nullptr;
  long hours = std::strtol(text, &rest, 10);
  if (rest == text || *rest != ':') {
    return -1;
  }
  long minutes = std::strtol(rest + 1, nullptr, 10);
  if (hours < 0 || minutes < 0 || (hours > 23 && minutes > 0)) {
    return -1;
  }
  return static_cast<int>(hours * timetable::kMinutesPerHour + minutes);
}

namespace timetable {

ClockTime::ClockTime(int minutes) : minutes_(minutes % kMinutesPerDay) {}

ClockTime ClockTime::FromText(const char* text) {
  int minutes = timetable_parse_clock(text);
  return minutes < 0 ? ClockTime() : ClockTime(minutes);
}

ClockTime ClockTime::Plus(int minutes) const {
  return ClockTime(minutes_ + minutes);
}

bool ClockTime::IsBefore(const ClockTime& other) const {
  return minutes_ < other.minutes();
}

void ClockTime::Format(char* text, std::size_t size) const {
  int hours = minutes_ / kMinutesPerHour;
  std::snprintf(text, size, "%02d:%02d", hours, minutes_ % kMinutesPerHour);
}

}  // namespace timetable
