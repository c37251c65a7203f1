#include "timetable/fare.h"

namespace timetable {
namespace {

const unsigned kRushHourCents = 40;

unsigned Surcharge(const Journey& journey) {
  unsigned cents = IsRushHour(journey.departure) ? kRushHourCents : 0;
  switch (journey.route->vehicle()) {
    case Vehicle::kFerry:
      cents += 150;
      break;
    case Vehicle::kTram:
      cents += 20;
      break;
    case Vehicle::kBus:
      break;
  }
  return cents;
}

unsigned ZonesCrossed(const Journey& journey) {
  const Route* route = journey.route;
  unsigned crossings = 0;
  for (std::size_t i = journey.first_stop; i < journey.last_stop; ++i) {
    const Stop& here = route->stop(i);
    if (here.zone != route->stop(i + 1).zone) {
      ++crossings;
    }
  }
  return crossings;
}

}  // namespace

bool IsRushHour(const ClockTime& time) {
  int hour = time.minutes() / kMinutesPerHour;
  return (hour >= 7 && hour < 9) || (hour >= 16 && hour < 18);
}

FarePolicy::~FarePolicy() = default;

unsigned FlatFare::PriceInCents(const Journey& journey) const {
  return cents_ + Surcharge(journey);
}

ZoneFare::ZoneFare(unsigned base_cents, unsigned zone_cents)
    : base_cents_(base_cents), zone_cents_(zone_cents) {}

unsigned ZoneFare::PriceInCents(const Journey& journey) const {
  unsigned distance_cents = zone_cents_ * ZonesCrossed(journey);
  return base_cents_ + distance_cents + Surcharge(journey);
}

}  // namespace timetable
