package io.rowtide.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Runs Spark SQL on Iceberg catalogs. Each line of its input is a request, and gets an answer. */
public final class SparkShell {
  /** A JDBC catalog shows only the tables that were made under its name. */
  private static final String CATALOG = "rowtide";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** One statement, and Iceberg's properties of the catalog that it is for. */
  public record Request(Map<String, String> catalog, String sql) {}

  private SparkShell() {}

  /** Takes a folder for Spark's own files. Ends when its input does. */
  public static void main(String[] arguments) throws IOException {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Map<Map<String, String>, SparkSession> sessions = new HashMap<>();
    SparkSession spark = start(arguments[0]);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      Request request = JSON.readValue(line, Request.class);
      SparkSession session =
          sessions.computeIfAbsent(request.catalog(), catalog -> sessionOn(spark, catalog));
      answers.println(JSON.writeValueAsString(answer(session, request.sql())));
    }
    System.exit(0);
  }

  private static Map<String, Object> answer(SparkSession session, String sql) {
    try {
      List<String> rows = session.sql(sql).collectAsList().stream().map(row -> row.json()).toList();
      return Map.of("rows", rows);
    } catch (Exception failure) {
      failure.printStackTrace();
      return Map.of("error", failure.toString());
    }
  }

  private static SparkSession start(String folder) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.local.dir", folder)
            .config("spark.sql.warehouse.dir", folder + "/warehouse")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
    spark.sparkContext().setLogLevel("WARN");
    return spark;
  }

  private static SparkSession sessionOn(SparkSession spark, Map<String, String> catalog) {
    SparkSession session = spark.newSession();
    String prefix = "spark.sql.catalog." + CATALOG;
    session.conf().set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    session.conf().set(prefix + ".cache-enabled", false);
    catalog.forEach((key, value) -> session.conf().set(prefix + "." + key, value));
    session.conf().set("spark.sql.defaultCatalog", CATALOG);
    return session;
  }
}
