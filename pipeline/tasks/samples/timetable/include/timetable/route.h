#ifndef TIMETABLE_ROUTE_H
#define TIMETABLE_ROUTE_H

#include "timetable/clock.h"

namespace timetable {

enum class Vehicle { kBus, kTram, kFerry };

struct Stop {
  const char* name;
  int travel_minutes;
  unsigned zone;
};

class Route {
 public:
  static const std::size_t kMaxStops = 16;

  Route(const char* label, Vehicle vehicle, int interval);

  static int routes_created() { return routes_created_; }

  const char* label() const { return label_; }
  Vehicle vehicle() const { return vehicle_; }
  std::size_t stop_count() const { return stop_count_; }
  const Stop& stop(std::size_t index) const { return stops_[index]; }
  void set_first_departure(const ClockTime& time) { first_departure_ = time; }

  bool AddStop(const Stop& stop);
  bool FindStop(const char* name, std::size_t* index) const;
  int MinutesTo(std::size_t index) const;
  ClockTime NextDeparture(std::size_t index, const ClockTime& after) const;

 private:
  static int routes_created_;

  const char* label_;
  Vehicle vehicle_;
  int interval_;
  std::size_t stop_count_;
  ClockTime first_departure_;
  Stop stops_[kMaxStops];
};

const char* VehicleName(Vehicle vehicle);

}  // namespace timetable

#endif
