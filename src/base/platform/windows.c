// Windows, by MinGW-w64. Paths and messages are UTF-8 for us and UTF-16 for the system, whatever its code page.
//
// A draft stays open until it has been renamed, and while it is open nobody can delete it. So the next writer can tell
// the remains of a killed one, which it removes, from a live one, which it leaves for the next name along.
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

static bool widen(wchar_t wide[BP_PATH_SIZE], const char *path)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, BP_PATH_SIZE) > 0;
}

static bool narrow(char *text, size_t size, const wchar_t *wide)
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
    if (length == 0 || !narrow(text, size, wide))
        (void)snprintf(text, size, "Windows error %lu", cause);
}

double bp_platform_seconds(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

// A process that spans several groups of processors has no mask.
int bp_platform_processors(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    int processors = allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return processors >= 1 ? processors : 1;
}

uint64_t bp_platform_memory_share(int processes)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    uint64_t share = memory.ullTotalPhys / (uint64_t)processes;
    return share < memory.ullTotalVirtual ? share : memory.ullTotalVirtual;
}

// Large pages take a privilege here, and cannot be asked for afterwards.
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
    FILE *file = widen(wide, path) ? _wfopen(wide, L"rbN") : NULL;
    struct _stat64 facts;
    *length = file && _fstat64(_fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : -1;
    return file;
}

// Only the system's folder is searched, never the working one.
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

static bp_status refuse(const bp_atomic_file *output)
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

static bp_status adopt(bp_atomic_file *output, HANDLE handle)
{
    int descriptor = _open_osfhandle((intptr_t)handle, _O_WRONLY | _O_NOINHERIT);
    output->file = descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
    if (output->file)
        return BP_OK;
    if (output->draft[0])
        delete_on_closing(handle);
    (void)(descriptor >= 0 ? _close(descriptor) : CloseHandle(handle));
    return bp_atomic_file_refuse(output->path, EMFILE);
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
            !widen(wide, output->draft))
            return bp_atomic_file_refuse(output->path, ENAMETOOLONG);
        DeleteFileW(wide);
        HANDLE handle = CreateFileW(wide, GENERIC_WRITE | DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE, security,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        if (is_open(handle))
            return adopt(output, handle);
        if (GetLastError() != ERROR_FILE_EXISTS && GetLastError() != ERROR_SHARING_VIOLATION)
            break;
    }
    return refuse(output);
}

// The draft of a file that exists lies beside it, wherever its links lead, and admits the same people.
static bp_status open_draft_of(bp_atomic_file *output, HANDLE old)
{
    wchar_t target[BP_PATH_SIZE] = L"";
    _Alignas(SECURITY_DESCRIPTOR) char list[SECURITY_SIZE];
    DWORD size = 0;
    bool found = GetFinalPathNameByHandleW(old, target, BP_PATH_SIZE, 0) > 0 && target[0] &&
                 narrow(output->target, BP_PATH_SIZE, target);
    bp_status status = found ? BP_OK : refuse(output);
    CloseHandle(old);
    if (status != BP_OK)
        return status;
    bool listed = GetFileSecurityW(target, DACL_SECURITY_INFORMATION, list, sizeof list, &size); // FAT has no lists
    return open_draft(output, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), listed ? list : NULL, FALSE});
}

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path)
{
    wchar_t wide[BP_PATH_SIZE], target[BP_PATH_SIZE] = L"";
    bp_status status = bp_atomic_file_name(output, path);
    if (status != BP_OK)
        return status;
    if (!widen(wide, path))
        return bp_error_set(BP_ERROR_IO, "cannot write %s: the name is not UTF-8", path);
    // This fails for a folder, and for a file that is protected from writing.
    HANDLE old = CreateFileW(wide, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             OPEN_EXISTING, 0, NULL);
    if (is_open(old))
        return GetFileType(old) == FILE_TYPE_DISK ? open_draft_of(output, old) : adopt(output, old);
    if (GetLastError() != ERROR_FILE_NOT_FOUND)
        return refuse(output);
    if (!GetFullPathNameW(wide, BP_PATH_SIZE, target, NULL) || !target[0] ||
        !narrow(output->target, BP_PATH_SIZE, target))
        return bp_atomic_file_refuse(path, ENAMETOOLONG);
    return open_draft(output, NULL);
}

static bool put_in_place(HANDLE draft, const char *target)
{
    union {
        FILE_RENAME_INFO info;
        wchar_t room[sizeof(FILE_RENAME_INFO) + BP_PATH_SIZE];
    } request = {.room = {0}};
    wchar_t *name = request.room + offsetof(FILE_RENAME_INFO, FileName) / sizeof *name;
    if (!widen(name, target))
        return false;
    request.info.ReplaceIfExists = TRUE;
    request.info.FileNameLength = (DWORD)(wcslen(name) * sizeof *name);
    return FlushFileBuffers(draft) && SetFileInformationByHandle(draft, FileRenameInfo, &request, sizeof request);
}

bp_status bp_atomic_file_finish(bp_atomic_file *output, bp_status status)
{
    if (!output->file)
        return status;
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(output->file)); // NOLINT(performance-no-int-to-ptr): it is one
    if (status == BP_OK)
        status = bp_atomic_file_flush(output);
    if (status == BP_OK && output->draft[0] && !put_in_place(handle, output->target))
        status = refuse(output);
    if (status != BP_OK && output->draft[0])
        delete_on_closing(handle);
    bool closed = fclose(output->file) == 0;
    output->file = NULL;
    return closed || status != BP_OK ? status : bp_atomic_file_refuse(output->path, errno);
}
