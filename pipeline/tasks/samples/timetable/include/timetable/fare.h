#ifndef TIMETABLE_FARE_H
#define TIMETABLE_FARE_H

#include "timetable/route.h"

namespace timetable {

struct Journey {
  const Route* route;
  std::size_t first_stop;
  std::size_t last_stop;
  ClockTime departure;
  ClockTime arrival;
};

class FarePolicy {
 public:
  virtual ~FarePolicy();
  virtual const char* name() const = 0;
  virtual unsigned PriceInCents(const Journey& journey) const = 0;
};

class FlatFare : public FarePolicy {
 public:
  explicit FlatFare(unsigned cents) : cents_(cents) {}

  const char* name() const override { return "flat"; }
  unsigned PriceInCents(const Journey& journey) const override;

 private:
  unsigned cents_;
};

class ZoneFare : public FarePolicy {
 public:
  ZoneFare(unsigned base_cents, unsigned zone_cents);

  const char* name() const override { return "by zone"; }
  unsigned PriceInCents(const Journey& journey) const override;

 private:
  unsigned base_cents_;
  unsigned zone_cents_;
};

bool IsRushHour(const ClockTime& time);

}  // namespace timetable

#endif
