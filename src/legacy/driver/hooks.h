// Included after libcob.h by the C that cobc makes of the user's source. It sends every request
// that could leave the scratch folder, and every effect that a fixture expects, to driver.c.
#pragma once

int cobeq_refuse(const char* what);
void* cobeq_resolve(const char* name);
void* cobeq_resolve_field(const cob_field* name, const struct cob_call_struct* contained);
void cobeq_cancel(const char* name);
void cobeq_open(cob_file* file, int mode, int sharing, cob_field* status);
void cobeq_write(cob_file* file, cob_field* record, int options, cob_field* status,
                 unsigned int checksEndOfPage);
void cobeq_display(int endsLine, int count, ...);
void cobeq_stop_run(int returnCode);
void cobeq_free(void* memory, void (*release)(void*));

#ifndef COBEQ_DRIVER
#define cob_resolve(name) cobeq_resolve(name)
#define cob_resolve_func(name) cobeq_resolve(name)
#define cob_resolve_cobol(name, ...) cobeq_resolve(name)
#define cob_call_field(name, contained, ...) cobeq_resolve_field(name, contained)
#define cob_cancel(name) cobeq_cancel(name)
#define cob_open cobeq_open
#define cob_write cobeq_write
#define cob_display(device, ...) cobeq_display(__VA_ARGS__)
#define cob_stop_run cobeq_stop_run
#define cob_free(memory) cobeq_free(memory, cob_free)
#define cob_cache_free(memory) cobeq_free(memory, cob_cache_free)

// These open files under names of their own, or set variables that make libcob do so.
#define cob_file_sort_init(...) cobeq_refuse("SORT or MERGE of a file")
#define cob_delete_file(...) cobeq_refuse("DELETE FILE")
#define cob_set_environment(...) cobeq_refuse("SET ENVIRONMENT")
#define cob_display_env_value(...) cobeq_refuse("DISPLAY UPON ENVIRONMENT-VALUE")
#endif
