/* The compiled half of bench/model: calls a subprogram with each row of the file `records`, again
   and again, and writes its calls a second to the file `speed`.
   Arguments: NAME SECONDS ROWS SIZE..., with one SIZE for each parameter. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* libcob.h needs the declarations above. */
#include <libcob.h>

enum { mostParameters = 16 };
typedef int (*Entry)(char*, char*, char*, char*, char*, char*, char*, char*, char*, char*, char*,
                     char*, char*, char*, char*, char*);

int main(int count, char** words) {
  const int parameters = count - 4;
  if (parameters < 1 || parameters > mostParameters) {
    fputs("the subprogram must have from 1 to 16 parameters\n", stderr);
    return 2;
  }
  const double seconds = atof(words[2]);
  const size_t rows = atol(words[3]);
  size_t width = 0;
  for (int at = 0; at < parameters; ++at) width += atol(words[4 + at]);
  char* const records = malloc(rows * width);
  char* p[mostParameters] = {malloc(width)};
  for (int at = 1; at < parameters; ++at) p[at] = p[at - 1] + atol(words[3 + at]);
  FILE* const input = fopen("records", "rb");
  if (input == NULL || fread(records, width, rows, input) != rows) return 2;

  cob_init(0, NULL);
  const Entry entry = (Entry)cob_resolve_cobol(words[1], 0, 1);
  clock_t fastest = 0;
  const clock_t first = clock();
  for (clock_t start = first; fastest == 0 || start - first < seconds * CLOCKS_PER_SEC;) {
    for (size_t row = 0; row < rows; ++row) {
      memcpy(p[0], records + row * width, width);
      cob_get_global_ptr()->cob_call_params = parameters;
      entry(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12], p[13],
            p[14], p[15]);
    }
    const clock_t took = clock() - start;
    if (fastest == 0 || took < fastest) fastest = took;
    start += took;
  }
  FILE* const result = fopen("speed", "w");
  if (result == NULL) return 2;
  fprintf(result, "%f\n", (double)rows * CLOCKS_PER_SEC / fastest);
  return fclose(result);
}
