#include <cstdlib>
#include <cstring>

#include "timetable/planner.h"

using timetable::ClockTime;
using timetable::Route;
using timetable::Stop;
using timetable::Vehicle;

namespace {

const Stop kTramStops[] = {{"Harbour", 0, 1}, {"Market", 6, 1}, {"College", 9, 2}, {"Zoo", 12, 3}};
const Stop kFerryStops[] = {{"Harbour", 0, 1}, {"Island", 14, 2}, {"Zoo", 11, 3}};

void FillRoute(Route& route, const Stop* stops, std::size_t count, const char* opening) {
  route.set_first_departure(ClockTime::FromText(opening));
  for (std::size_t i = 0; i < count; ++i) {
    route.AddStop(stops[i]);
  }
}

bool WantsFlatFare(int argc, char** argv) {
  return argc > 4 && std::strcmp(argv[4], "--flat") == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4 || timetable_parse_clock(argv[3]) < 0) {
    std::fprintf(stderr, "usage: %s FROM TO HH:MM [--flat]\n", argv[0]);
    return EXIT_FAILURE;
  }
  Route tram("4", Vehicle::kTram, 10);
  Route ferry("F1", Vehicle::kFerry, 30);
  FillRoute(tram, kTramStops, sizeof(kTramStops) / sizeof(Stop), "05:30");
  FillRoute(ferry, kFerryStops, sizeof(kFerryStops) / sizeof(Stop), "07:00");

  timetable::FlatFare flat_fare(280);
  timetable::ZoneFare zone_fare(190, 60);
  const timetable::FarePolicy* fares = &zone_fare;
  if (WantsFlatFare(argc, argv)) {
    fares = &flat_fare;
  }
  timetable::Planner planner(fares);
  planner.AddRoute(&tram);
  planner.AddRoute(&ferry);

  timetable::Query query = {argv[1], argv[2], ClockTime::FromText(argv[3])};
  timetable::Journey journey;
  if (!planner.Plan(query, &journey)) {
    std::printf("No journey on %zu of %d routes\n", planner.route_count(), Route::routes_created());
    return EXIT_FAILURE;
  }
  planner.Print(journey, stdout);
  return EXIT_SUCCESS;
}
