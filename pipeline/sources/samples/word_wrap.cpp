#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main()
{
  std::string::size_type width;
  std::cin >> width;

  std::vector<std::string> lines;
  std::string word;
  auto widest = width;
  while ( std::cin >> word )
  {
    if ( lines.empty() || lines.back().size() + 1 + word.size() > width )
      lines.emplace_back( word );
    else
      lines.back().append( " " + word );
    widest = std::max( widest, word.size() );
  }

  const std::string rule = "+" + std::string( widest, '-' ) + "+\n";
  std::cout << rule;
  for ( std::string &line : lines )
  {
    line.resize( widest, ' ' );
    std::cout << '|' << line << "|\n";
  }
  std::cout << rule;
  return 0;
}
