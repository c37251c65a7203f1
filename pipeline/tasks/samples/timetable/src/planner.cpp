#include "timetable/planner.h"

namespace timetable {

static bool FindJourney(const Route& route, const Query& query, Journey* journey) {
  std::size_t origin = 0;
  std::size_t destination = 0;
  if (!route.FindStop(query.origin, &origin) || !route.FindStop(query.destination, &destination)) {
    return false;
  }
  if (origin >= destination) {
    return false;
  }
  int duration = route.MinutesTo(destination) - route.MinutesTo(origin);
  journey->route = &route;
  journey->first_stop = origin;
  journey->last_stop = destination;
  journey->departure = route.NextDeparture(origin, query.earliest);
  journey->arrival = journey->departure.Plus(duration);
  return true;
}

Planner::Planner(const FarePolicy* fares) : fares_(fares), route_count_(0) {}

bool Planner::AddRoute(const Route* route) {
  if (route_count_ == TIMETABLE_MAX_ROUTES || route->stop_count() < 2) {
    return false;
  }
  routes_[route_count_++] = route;
  return true;
}

bool Planner::Plan(const Query& query, Journey* best) const {
  bool found = false;
  for (std::size_t i = 0; i < route_count_; ++i) {
    Journey journey;
    if (!FindJourney(*routes_[i], query, &journey)) {
      continue;
    }
    if (!found || journey.arrival.IsBefore(best->arrival)) {
      *best = journey;
      found = true;
    }
  }
  return found;
}

void Planner::Print(const Journey& journey, std::FILE* stream) const {
  const Route& route = *journey.route;
  std::fprintf(stream, "Take %s %s\n", VehicleName(route.vehicle()), route.label());
  int start = route.MinutesTo(journey.first_stop);
  for (std::size_t i = journey.first_stop; i <= journey.last_stop; ++i) {
    char text[TIMETABLE_CLOCK_TEXT_SIZE];
    ClockTime time = journey.departure.Plus(route.MinutesTo(i) - start);
    time.Format(text, sizeof(text));
    std::fprintf(stream, "  %s  %s\n", text, route.stop(i).name);
  }
  unsigned cents = fares_->PriceInCents(journey);
  int duration = MinutesBetween(journey.departure, journey.arrival);
  std::fprintf(stream, "%d minutes, %u cents (%s)\n", duration, cents, fares_->name());
}

}  // namespace timetable
