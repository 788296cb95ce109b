package io.rowtide.source.engine.mysql.binlog;

import java.util.List;

/**
 * A column as a table map describes it.
 *
 * @param size a string's most bytes, a bit field's bits, a decimal's precision, a time's fractional
 *     digits, or how many bytes hold a blob's length or an enum's number
 * @param scale a decimal's scale, or a vector's dimensions
 * @param labels an enum's or set's, in the bytes of its collation
 */
public record BinlogColumn(
    String name,
    BinlogColumnType type,
    int size,
    int scale,
    boolean unsigned,
    int collation,
    List<byte[]> labels) {}
