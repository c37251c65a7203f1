#ifndef TIMETABLE_PLANNER_H
#define TIMETABLE_PLANNER_H

#include <cstdio>

#include "timetable/fare.h"

#define TIMETABLE_MAX_ROUTES 8

namespace timetable {

struct Query {
  const char* origin;
  const char* destination;
  ClockTime earliest;
};

// Finds the direct journey that arrives first. It owns neither the routes nor the fares.
class Planner {
 public:
  explicit Planner(const FarePolicy* fares);

  std::size_t route_count() const { return route_count_; }

  bool AddRoute(const Route* route);
  bool Plan(const Query& query, Journey* best) const;
  void Print(const Journey& journey, std::FILE* stream) const;

 private:
  const FarePolicy* fares_;
  std::size_t route_count_;
  const Route* routes_[TIMETABLE_MAX_ROUTES];
};

}  // namespace timetable

#endif
