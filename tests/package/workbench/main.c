/* Opens the workbench on an empty world, and prints its address. */
#include <rpg/workbench.h>

#include <stdio.h>

int main(void) {
  rpg_runtime *runtime = NULL;
  rpg_workbench *workbench = NULL;
  if (rpg_runtime_create(NULL, &runtime) == RPG_OK &&
      rpg_workbench_open(runtime, NULL, &workbench) == RPG_OK)
    puts(rpg_workbench_address(workbench));
  rpg_workbench_close(workbench);
  rpg_runtime_destroy(runtime);
  return 0;
}
