package io.rowtide.lake.filesource;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types that other writers use, and Rowtide's own does not. */
class ParquetFilesTest extends FolderCase {
  private String readOne(String field, Consumer<Group> fill) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + field + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve("a.parquet")))
            .withConf(new Configuration(false))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema)
            .build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
    return read();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
      int32 ! INTEGER(32,false)      ! -1 ! INT64 ! 4294967295
      int32 ! INTEGER(8,true)        ! -1 ! INT16 ! -1
      int64 ! INTEGER(64,false)      ! -1 ! DECIMAL ! 18446744073709551615
      int32 ! DECIMAL(5,2)           ! -110 ! DECIMAL ! -1.10
      int32 ! TIME(MILLIS,false)     ! 1500 ! TIME ! 00:00:01.5
      int64 ! TIMESTAMP(MILLIS,true) ! -1 ! ZONED_TIMESTAMP ! 1969-12-31T23:59:59.999Z
      int64 ! TIMESTAMP(NANOS,false) ! 1000 ! TIMESTAMP ! 1970-01-01T00:00:00.000001
      int64 ! TIMESTAMP(NANOS,false) ! 1001 ! STRING ! 1970-01-01T00:00:00.000001001
      """)
  void numbersAreExact(String stored, String logical, int value, String kind, String text)
      throws IOException {
    assertThat(
            readOne(
                "required %s v (%s);".formatted(stored, logical),
                stored.equals("int32")
                    ? row -> row.add(0, value)
                    : row -> row.add(0, (long) value)))
        .isEqualTo("v:" + kind + "\n" + text);
  }

  @Test
  void impalasTimestampsAreRead() throws IOException {
    assertThat(readOne("required int96 v;", row -> row.add(0, new NanoTime(2_440_589, 5000))))
        .isEqualTo("v:TIMESTAMP\n1970-01-02T00:00:00.000005");
  }

  @Test
  void structsAndMapsAreJson() throws IOException {
    String field =
        "optional group v { optional double a; optional group m (MAP) { repeated group key_value { required binary key (STRING); optional int32 value; } } optional group l (LIST) { repeated int32 array; } optional int32 none; }";
    assertThat(
            readOne(
                field,
                row -> {
                  Group struct = row.addGroup(0).append("a", 0.1);
                  struct.addGroup("m").addGroup(0).append("key", "k").append("value", 1);
                  struct.addGroup("l").append("array", 1).append("array", 2);
                }))
        .isEqualTo("v:JSON\n{\"a\":0.1,\"m\":{\"k\":1},\"l\":[1,2],\"none\":null}");
  }

  @Test
  void whatCannotBeReadIsRefused() throws IOException {
    assertThat(readOne("optional binary v (BSON);", row -> {}))
        .contains("column v has the type BSON");
    byte[] whole = Files.readAllBytes(folder.resolve("a.parquet"));
    write("a.parquet", Arrays.copyOf(whole, whole.length - 1));
    assertThat(read()).contains("the file is cut short");
  }
}
