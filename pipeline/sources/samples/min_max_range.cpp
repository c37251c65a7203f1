#include <iostream>

template <typename Number>
void widen(Number value, Number &low, Number &high)
{
  if (value < low) low = value;
  if (high < value) high = value;
}

int main()
{
  double reading;
  if (!(std::cin >> reading)) {
    std::cout << "no data\n";
    return 0;
  }
  double low{reading}, high{reading};
  do {
    widen<double>(reading, low, high);
  } while (std::cin >> reading);
  std::cout << "min " << low << "\nmax " << high
            << "\nrange " << high - low << "\n";
}
