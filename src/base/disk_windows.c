#include "base/disk.h"
#include "base/file.h"

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t text[KITHI_LONGEST_PATH];
} wide_path;

/* A path that cannot be converted becomes one that no call accepts. */
static const wchar_t *widen(wide_path *wide, const char *path) {
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text,
                                           KITHI_LONGEST_PATH);
    return length ? wide->text : L"?";
}

FILE *kithi_open_to_read(const char *path) {
    wide_path wide;
    return _wfopen(widen(&wide, path), L"rb");
}

/* Links are not followed here. */
const char *kithi_check_old_file(kithi_old_file *old, const char *path) {
    old->permissions = KITHI_USUAL_PERMISSIONS;
    if (!kithi_set_path(old, 0, path)) return strerror(errno);
    wide_path wide;
    struct _stat64 status;
    if (_wstat64(widen(&wide, path), &status) != 0) return NULL;
    if (!(status.st_mode & _S_IFREG)) return KITHI_NOT_A_FILE;
    return status.st_mode & _S_IWRITE ? NULL : strerror(EACCES);
}

int kithi_create_file(const char *path, const kithi_old_file *old) {
    wide_path wide;
    (void)old;
    return _wopen(widen(&wide, path), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
}

ptrdiff_t kithi_write_some(int file, const void *bytes, unsigned size) {
    return _write(file, bytes, size);
}

bool kithi_sync_file(int file) {
    return _commit(file) == 0;
}

bool kithi_close_file(int file) {
    return _close(file) == 0;
}

void kithi_remove_file(const char *path) {
    wide_path wide;
    _wremove(widen(&wide, path));
}

/* Virus scanners and indexers open a file for a moment after it is written, and Windows renames no
 * file that is open, nor over one. So a refusal is tried again, for half a second in all. */
bool kithi_rename_over(const char *name, kithi_old_file *old) {
    enum { LONGEST_PAUSE_IN_MS = 256 };
    wide_path wide[2];
    const wchar_t *from = widen(&wide[0], name);
    const wchar_t *to = widen(&wide[1], old->path);
    for (DWORD pause = 1;
         !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); pause *= 2) {
        const DWORD error = GetLastError();
        const bool may_be_open = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (!may_be_open || pause > LONGEST_PAUSE_IN_MS) {
            errno = error == ERROR_INVALID_NAME ? EINVAL : EACCES;
            return false;
        }
        Sleep(pause);
    }
    return true;
}

#endif
