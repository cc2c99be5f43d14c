// platform.h and atomic_file.h for Windows, under MinGW-w64. Our paths and messages are UTF-8, and are converted to and
// from the system's UTF-16 whatever its code page.
//
// A draft is the temporary file that replaces an output once it is complete. It stays open until it has been renamed,
// and nobody can delete it while it is open. So the next writer simply tries to delete it. That removes an abandoned
// draft. It fails for a draft in use, and the writer then tries the next numbered name.
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

enum { MESSAGE_SIZE = 256, SECURITY_SIZE = 1 << 16 }; // an access control list has at most 64 KiB

static bool to_utf16(wchar_t wide[BP_PATH_SIZE], const char *path)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, BP_PATH_SIZE) > 0;
}

static bool to_utf8(char *text, size_t size, const wchar_t *wide)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) > 0;
}

static void describe_last_error(char *text, size_t size)
{
    DWORD cause = GetLastError();
    wchar_t wide[MESSAGE_SIZE];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, cause, 0, wide,
                                  MESSAGE_SIZE, NULL);
    while (length > 0 && wcschr(L".\r\n", wide[length - 1]))
        wide[--length] = L'\0';
    if (length == 0 || !to_utf8(text, size, wide))
        (void)snprintf(text, size, "Windows error %lu", cause);
}

double bp_platform_seconds(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

// A process that spans several processor groups has no affinity mask, and may use every processor.
int bp_platform_processors(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    int processors = allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return processors >= 1 ? processors : 1;
}

uint64_t bp_platform_memory_per_process(int processes)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    uint64_t share = memory.ullTotalPhys / (uint64_t)processes;
    return share < memory.ullTotalVirtual ? share : memory.ullTotalVirtual;
}

// On Windows large pages need a privilege, and must be requested when the block is allocated.
void bp_platform_prefer_large_pages(void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
}

void bp_platform_describe_error(int cause, char *text, size_t size)
{
    (void)strerror_s(text, size, cause);
}

FILE *bp_platform_open_to_read(const char *path, int64_t *length)
{
    wchar_t wide[BP_PATH_SIZE];
    errno = strlen(path) < BP_PATH_SIZE ? EILSEQ : ENAMETOOLONG;
    FILE *file = to_utf16(wide, path) ? _wfopen(wide, L"rbN") : NULL;
    struct _stat64 info;
    *length = file && _fstat64(_fileno(file), &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : -1;
    return file;
}

// Only the system folder is searched, so that a DLL in the working folder is never loaded.
void *bp_platform_load_opencl(char *why, size_t size)
{
    HMODULE library = LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        describe_last_error(why, size);
    return library;
}

void *bp_platform_find_function(void *library, const char *name, char *why, size_t size)
{
    FARPROC function = GetProcAddress(library, name);
    if (!function)
        (void)snprintf(why, size, "it lacks %s", name);
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}

static bp_status system_error(const bp_atomic_file *output)
{
    char cause[3 * MESSAGE_SIZE];
    describe_last_error(cause, sizeof cause);
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", output->path, cause);
}

static bool is_open(HANDLE handle)
{
    return handle != INVALID_HANDLE_VALUE; // NOLINT(performance-no-int-to-ptr): the system's own constant
}

static void delete_on_closing(HANDLE handle)
{
    SetFileInformationByHandle(handle, FileDispositionInfo, &(FILE_DISPOSITION_INFO){TRUE},
                               sizeof(FILE_DISPOSITION_INFO));
}

// Makes output->file from a handle. On failure it closes the handle, and deletes a draft.
static bp_status open_stream(bp_atomic_file *output, HANDLE handle)
{
    int descriptor = _open_osfhandle((intptr_t)handle, _O_WRONLY | _O_NOINHERIT);
    output->file = descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
    if (output->file)
        return BP_OK;
    if (output->draft[0])
        delete_on_closing(handle);
    (void)(descriptor >= 0 ? _close(descriptor) : CloseHandle(handle));
    return bp_atomic_file_error(output->path, EMFILE);
}

static bp_status open_draft(bp_atomic_file *output, SECURITY_ATTRIBUTES *security)
{
    const char *separator = strrchr(output->target, '\\');
    int folder = separator ? (int)(separator + 1 - output->target) : 0;
    for (int number = 0; number < BP_MAX_DRAFTS; number++) {
        char name[BP_PATH_SIZE];
        wchar_t wide[BP_PATH_SIZE];
        if (!bp_path_name_draft(name, output->target + folder, number) ||
            snprintf(output->draft, BP_PATH_SIZE, "%.*s%s", folder, output->target, name) >= BP_PATH_SIZE ||
            !to_utf16(wide, output->draft))
            return bp_atomic_file_error(output->path, ENAMETOOLONG);
        DeleteFileW(wide);
        HANDLE handle = CreateFileW(wide, GENERIC_WRITE | DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE, security,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        if (is_open(handle))
            return open_stream(output, handle);
        if (GetLastError() != ERROR_FILE_EXISTS && GetLastError() != ERROR_SHARING_VIOLATION)
            break;
    }
    return system_error(output);
}

// Opens the draft for an existing file, and closes that file's handle. The draft lies in the file's real folder, after
// links are followed, and has the same access control list (ACL).
static bp_status open_draft_for_existing(bp_atomic_file *output, HANDLE old)
{
    wchar_t target[BP_PATH_SIZE] = L"";
    _Alignas(SECURITY_DESCRIPTOR) char acl[SECURITY_SIZE];
    DWORD size = 0;
    bool found = GetFinalPathNameByHandleW(old, target, BP_PATH_SIZE, 0) > 0 && target[0] &&
                 to_utf8(output->target, BP_PATH_SIZE, target);
    bp_status status = found ? BP_OK : system_error(output);
    CloseHandle(old);
    if (status != BP_OK)
        return status;
    bool has_acl = GetFileSecurityW(target, DACL_SECURITY_INFORMATION, acl, sizeof acl, &size); // FAT has none
    return open_draft(output, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), has_acl ? acl : NULL, FALSE});
}

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path)
{
    wchar_t wide[BP_PATH_SIZE], target[BP_PATH_SIZE] = L"";
    bp_status status = bp_atomic_file_init(output, path);
    if (status != BP_OK)
        return status;
    if (!to_utf16(wide, path))
        return bp_error_set(BP_ERROR_IO, "cannot write %s: the name is not UTF-8", path);
    // This fails for a folder, and for a file that is protected from writing.
    HANDLE old = CreateFileW(wide, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             OPEN_EXISTING, 0, NULL);
    if (is_open(old))
        return GetFileType(old) == FILE_TYPE_DISK ? open_draft_for_existing(output, old) : open_stream(output, old);
    if (GetLastError() != ERROR_FILE_NOT_FOUND)
        return system_error(output);
    if (!GetFullPathNameW(wide, BP_PATH_SIZE, target, NULL) || !target[0] ||
        !to_utf8(output->target, BP_PATH_SIZE, target))
        return bp_atomic_file_error(path, ENAMETOOLONG);
    return open_draft(output, NULL);
}

// Flushes the open draft to the disk, and renames it over the target.
static bool replace_target(HANDLE draft, const char *target)
{
    union {
        FILE_RENAME_INFO info;
        wchar_t buffer[sizeof(FILE_RENAME_INFO) + BP_PATH_SIZE];
    } request = {.buffer = {0}};
    wchar_t *name = request.buffer + offsetof(FILE_RENAME_INFO, FileName) / sizeof *name;
    if (!to_utf16(name, target))
        return false;
    request.info.ReplaceIfExists = TRUE;
    request.info.FileNameLength = (DWORD)(wcslen(name) * sizeof *name);
    return FlushFileBuffers(draft) && SetFileInformationByHandle(draft, FileRenameInfo, &request, sizeof request);
}

bp_status bp_atomic_file_finish(bp_atomic_file *output, bp_status status)
{
    if (!output->file)
        return status;
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(output->file)); // NOLINT(performance-no-int-to-ptr): a handle
    if (status == BP_OK)
        status = bp_atomic_file_flush(output);
    if (status == BP_OK && output->draft[0] && !replace_target(handle, output->target))
        status = system_error(output);
    if (status != BP_OK && output->draft[0])
        delete_on_closing(handle);
    bool closed = fclose(output->file) == 0;
    output->file = NULL;
    return closed || status != BP_OK ? status : bp_atomic_file_error(output->path, errno);
}
