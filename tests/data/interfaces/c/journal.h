#ifndef JOURNAL_H
#define JOURNAL_H

struct journal {
    int entries;
};

#endif
