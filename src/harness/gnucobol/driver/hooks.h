// Included after libcob.h by the C that cobc makes of the user's source. It sends every request
// that could leave the scratch folder, and every effect that a fixture expects, to the driver.
#pragma once

int cobeq_refuse(const char* what);
int cobeq_stub(const char* what);
void cobeq_set_int(cob_field* field, int value);
void* cobeq_resolve(const char* name);
void* cobeq_resolve_field(const cob_field* name, const struct cob_call_struct* contained);
void cobeq_cancel(const char* name);
void cobeq_display(int endsLine, int count, ...);
void cobeq_stop_run(int returnCode);
void cobeq_fatal_error(enum cob_fatal_error error);
void cobeq_free(void* memory, void (*release)(void*));

void cobeq_open(cob_file* real, int mode, int sharing, cob_field* status);
void cobeq_close(cob_file* real, cob_field* status, int options, int isCancelled);
void cobeq_read(cob_file* real, cob_field* key, cob_field* status, int options);
void cobeq_read_next(cob_file* real, cob_field* status, int options);
void cobeq_start(cob_file* real, int relation, cob_field* key, cob_field* size, cob_field* status);
void cobeq_write(cob_file* real, cob_field* record, int options, cob_field* status,
                 unsigned int checksEndOfPage);
void cobeq_rewrite(cob_file* real, cob_field* record, int options, cob_field* status);
void cobeq_delete(cob_file* real, cob_field* status);
void cobeq_sort_using(cob_file* sort, cob_file* real);
void cobeq_before_giving(int count, ...);
void cobeq_after_giving(int count, ...);

#ifndef COBEQ_DRIVER
#define cob_resolve(name) cobeq_resolve(name)
#define cob_resolve_func(name) cobeq_resolve(name)
#define cob_resolve_cobol(name, ...) cobeq_resolve(name)
#define cob_call_field(name, contained, ...) cobeq_resolve_field(name, contained)
#define cob_set_int cobeq_set_int
#define cob_cancel(name) cobeq_cancel(name)
#define cob_display(device, ...) cobeq_display(__VA_ARGS__)
#define cob_stop_run cobeq_stop_run
#define cob_fatal_error cobeq_fatal_error
#define cob_free(memory) cobeq_free(memory, cob_free)
#define cob_cache_free(memory) cobeq_free(memory, cob_cache_free)

#define cob_open cobeq_open
#define cob_close cobeq_close
#define cob_read cobeq_read
#define cob_read_next cobeq_read_next
#define cob_start cobeq_start
#define cob_write cobeq_write
#define cob_rewrite cobeq_rewrite
#define cob_delete cobeq_delete
#define cob_file_sort_using cobeq_sort_using
#define cob_file_sort_giving(sort, ...)                                       \
  (cobeq_before_giving(__VA_ARGS__), cob_file_sort_giving(sort, __VA_ARGS__), \
   cobeq_after_giving(__VA_ARGS__))

#define cob_accept(...) cobeq_stub("ACCEPT")
#define cob_accept_arg_number(...) cobeq_stub("ACCEPT FROM ARGUMENT-NUMBER")
#define cob_accept_arg_value(...) cobeq_stub("ACCEPT FROM ARGUMENT-VALUE")
#define cob_accept_command_line(...) cobeq_stub("ACCEPT FROM COMMAND-LINE")
#define cob_accept_environment(...) cobeq_stub("ACCEPT FROM ENVIRONMENT-VALUE")
#define cob_accept_user_name(...) cobeq_stub("ACCEPT FROM USER NAME")
#define cob_get_environment(...) cobeq_stub("ACCEPT FROM ENVIRONMENT")
#define cob_field_accept(...) cobeq_stub("ACCEPT from the screen")
#define cob_screen_accept(...) cobeq_refuse("ACCEPT of a screen")
#define cob_screen_display(...) cobeq_refuse("DISPLAY of a screen")
#define cob_field_display(...) cobeq_refuse("DISPLAY on the screen")

// These open files under names of their own, or set variables that make libcob do so.
#define cob_delete_file(...) cobeq_refuse("DELETE FILE")
#define cob_set_environment(...) cobeq_refuse("SET ENVIRONMENT")
#define cob_display_env_value(...) cobeq_refuse("DISPLAY UPON ENVIRONMENT-VALUE")
#endif
