/* What the name of -o promises about the file's format. */
#ifndef CLI_OUTPUT_NAME_H
#define CLI_OUTPUT_NAME_H

/* Dies, saying what to run, if the name promises a format that the tool does not write. */
void check_output_name(const char *path, const char *tool);

#endif
