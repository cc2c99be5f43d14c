#include "formats/text/binary.h"

#include <string.h>

#define MAGIC(bytes, offset) bytes, sizeof(bytes) - 1, offset

static const char PYTHON[] = "load it in Python and pass its arrays to ballpit.World.from_arrays, or save it as CSV";
static const char CONVERT[] = "convert it to extended XYZ, as ASE and OVITO can";
static const char UNPACK[] = "unpack it first, or pipe it in; only gzip is read as it is";
static const char MEASURE[] = "give a table of the balls' positions, as CSV";

static const bp_binary_format formats[] = {
    {MAGIC("\x93NUMPY", 0), "NumPy's binary format (.npy)", PYTHON},
    {MAGIC("PK\x03\x04", 0), "a zip archive, such as a spreadsheet (.xlsx, .ods) or NumPy's .npz",
     "save a sheet as CSV, or load the arrays in Python and pass them to ballpit.World.from_arrays"},
    {MAGIC("\xd0\xcf\x11\xe0", 0), "an Excel workbook (.xls) or another Office file", "save the sheet as CSV"},
    {MAGIC("\x89HDF\r\n", 0), "an HDF5 file", PYTHON},
    {MAGIC("PAR1\x15", 0), "a Parquet file", PYTHON},
    {MAGIC("ARROW1\0", 0), "an Arrow or Feather file", PYTHON},
    {MAGIC("\x80\x03", 0), "a Python pickle", PYTHON},
    {MAGIC("\x80\x04", 0), "a Python pickle", PYTHON},
    {MAGIC("\x80\x05", 0), "a Python pickle", PYTHON},
    {MAGIC("MATLAB 5.0 MAT-file", 0), "a MATLAB file (.mat)", PYTHON},
    {MAGIC("MATLAB 7.3 MAT-file", 0), "a MATLAB file (.mat)", PYTHON},
    {MAGIC("SQLite format 3\0", 0), "an SQLite database", PYTHON},
    {MAGIC("CDF\x01", 0), "a NetCDF file", PYTHON},
    {MAGIC("CDF\x02", 0), "a NetCDF file", PYTHON},
    {MAGIC("\xdf\x65\xdf\x65\xdf\x65\xdf\x65", 0), "HOOMD's binary format (.gsd)", CONVERT},
    {MAGIC("T\0\0\0CORD", 0), "a DCD trajectory", CONVERT},
    {MAGIC("- of Ulm", 0), "ASE's binary trajectory (.traj)", CONVERT},
    {MAGIC("LammpS RestartT", 0), "a LAMMPS restart file", "have LAMMPS read it and write_data"},
    {MAGIC("\xff\xff\xff\xff"
           "DUMP",
           4),
     "a binary LAMMPS dump", "turn it into text with LAMMPS's binary2txt"},
    {MAGIC("1AY&SY", 4), "compressed by bzip2", UNPACK},
    {MAGIC("\xfd"
           "7zXZ",
           0),
     "compressed by xz", UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd", 0), "compressed by zstd", UNPACK},
    {MAGIC("\x89PNG", 0), "a PNG picture", MEASURE},
    {MAGIC("\xff\xd8\xff", 0), "a JPEG picture", MEASURE},
    {MAGIC("II*\0", 0), "a TIFF picture", MEASURE},
    {MAGIC("MM\0*", 0), "a TIFF picture", MEASURE},
};

const bp_binary_format *bp_binary_recognise(const char *bytes, size_t size)
{
    for (const bp_binary_format *format = formats; format < formats + sizeof formats / sizeof *formats; format++)
        if (size >= format->offset + format->length &&
            memcmp(bytes + format->offset, format->magic, format->length) == 0)
            return format;
    return NULL;
}
