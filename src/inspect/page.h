/* The files of page/, which the build writes into a source from page.c.in. */
#ifndef KITHI_INSPECT_PAGE_H
#define KITHI_INSPECT_PAGE_H

typedef struct kithi_page_file {
    const char *name, *text;
} kithi_page_file;

/* They end at one without a name. */
extern const kithi_page_file kithi_page_files[];

#endif
