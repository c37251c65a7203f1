#include "timetable/route.h"

#include <cstring>

namespace timetable {

int Route::routes_created_ = 0;

Route::Route(const char* label, Vehicle vehicle, int interval)
    : label_(label), vehicle_(vehicle), interval_(interval), stop_count_(0) {
  ++routes_created_;
}

bool Route::AddStop(const Stop& stop) {
  if (stop_count_ == kMaxStops || stop.travel_minutes < 0) {
    return false;
  }
  stops_[stop_count_++] = stop;
  return true;
}

bool Route::FindStop(const char* name, std::size_t* index) const {
  for (std::size_t i = 0; i < stop_count_; ++i) {
    const Stop& candidate = stops_[i];
    if (std::strcmp(candidate.name, name) == 0) {
      *index = i;
      return true;
    }
  }
  return false;
}

int Route::MinutesTo(std::size_t index) const {
  int total = 0;
  for (std::size_t i = 0; i <= index; ++i) {
    total += stops_[i].travel_minutes;
  }
  return total;
}

ClockTime Route::NextDeparture(std::size_t index, const ClockTime& after) const {
  ClockTime first = first_departure_.Plus(MinutesTo(index));
  if (after.IsBefore(first)) {
    return first;
  }
  int elapsed = MinutesBetween(first, after);
  int missed_runs = (elapsed + interval_ - 1) / interval_;
  return first.Plus(missed_runs * interval_);
}

const char* VehicleName(Vehicle vehicle) {
  switch (vehicle) {
    case Vehicle::kBus:
      return "bus";
    case Vehicle::kTram:
      return "tram";
    case Vehicle::kFerry:
      return "ferry";
  }
  return "vehicle";
}

}  // namespace timetable
