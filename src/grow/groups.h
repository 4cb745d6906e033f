#ifndef COPSE_GROW_GROUPS_H_
#define COPSE_GROW_GROUPS_H_

// Three ways to group a node's rows by their code in one column. All offer:
//
//   fill(criterion, codes, counted, last_code)   groups the rows
//   ids()                        the groups, in ascending order of code
//   code(id)                     a group's code
//   rows(id)                     its total count, if `counted` had the rows
//   add_to(criterion, sum, id)   adds its rows to statistics
//   release(criterion)           must come before the next fill()

#include "grow/groups_binned.h"
#include "grow/groups_few.h"
#include "grow/groups_sorted.h"

#endif  // COPSE_GROW_GROUPS_H_
