#ifndef COPSE_TREE_GROUPS_H_
#define COPSE_TREE_GROUPS_H_

// Three ways to group a node's rows by their code in one column. All offer:
//
//   fill(criterion, codes, counted, last_code)   groups the rows
//   ids()                        the groups, in ascending order of code
//   code(id)                     a group's code
//   rows(id)                     its total count, if `counted` had the rows
//   add_to(criterion, sum, id)   adds its rows to statistics
//   release(criterion)           must come before the next fill()

#include "tree/groups_binned.h"
#include "tree/groups_few.h"
#include "tree/groups_sorted.h"

#endif  // COPSE_TREE_GROUPS_H_
