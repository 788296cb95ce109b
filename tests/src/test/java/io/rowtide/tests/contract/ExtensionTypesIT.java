package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresExtensions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The types of PostgreSQL's extensions, in a target that has them and in one that has not. */
class ExtensionTypesIT {
  private static final String COLUMNS =
      """
      CREATE TABLE %s (id int PRIMARY KEY, name citext, tags hstore, path ltree, names citext[],
        maps hstore[], query lquery)""";

  private static final String ROWS =
      """
      INSERT INTO %s SELECT n, 'MiXed é' || n, hstore(ARRAY['a"b', 'c'], ARRAY['=>,\\', NULL]), 'a.b',
        ARRAY['A,b', NULL]::citext[], ARRAY[hstore('k', 'v w'), ''], '*.b'
      FROM generate_series(%s, %s) AS n""";

  static List<Method> methods() {
    return Matrix.of(List.of(Method.values()), Method.LOG::equals);
  }

  @ParameterizedTest
  @MethodSource("methods")
  void theyStayThemselvesWhereTheTargetHasThem(Method method) {
    try (Pipeline pipeline = method.configure(new Pipeline())) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      source.execute(
          "CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION ltree",
          COLUMNS.formatted("early"),
          ROWS.formatted("early", 1, 2));
      pipeline
          .sourceConnector()
          .set("transforms", "mask,cast")
          .set("transforms.mask.type", "io.rowtide.smt.Mask")
          .set("transforms.mask.secret", "correct horse battery staple")
          .set("transforms.mask.rules", "hidden.secret:hash")
          .set("transforms.cast.type", "io.rowtide.smt.CastColumns")
          .set("transforms.cast.rules", "hidden.plain:text");
      source.execute(
          "CREATE TABLE hidden (id int PRIMARY KEY, secret ltree, plain hstore)",
          "CREATE TABLE typed (LIKE early INCLUDING ALL)",
          "CREATE TABLE words (id citext PRIMARY KEY, same citext)",
          "CREATE TABLE tree (id ltree PRIMARY KEY, n int)",
          "CREATE TABLE tree_log (LIKE tree INCLUDING ALL)");
      pipeline.sinkConnector().set("table.public.tree_log.write.mode", "append");
      // An empty table would be given its mirror at once.
      pipeline.sourceConnector().set("tables", "public.early, public.hidden");
      pipeline.start().awaitMirrored("early");
      pipeline.await("the other mirror", () -> types(target, "hidden").size() == 2);
      target.execute(
          "CREATE SCHEMA \"My.ext\"; CREATE EXTENSION citext",
          "CREATE EXTENSION hstore SCHEMA \"My.ext\"; CREATE EXTENSION ltree SCHEMA \"My.ext\"");
      source.execute(
          ROWS.formatted("typed", 1, 300),
          "INSERT INTO words SELECT 'Bob' || n, 'Bob' FROM generate_series(1, 300) AS n",
          "INSERT INTO tree VALUES ('a', 1), ('a.b', 2); INSERT INTO tree_log TABLE tree");
      pipeline.sourceConnector().set("tables", "public.*").start();
      pipeline.awaitMirrored("typed", "words", "tree");
      pipeline.await("the events", () -> target.number("SELECT count(*) FROM tree_log") >= 2);

      source.execute(
          "ALTER TABLE early ADD later hstore",
          "UPDATE early SET name = 'mixed é1', later = 'x=>y' WHERE id = 1",
          "UPDATE typed SET name = upper(name), tags = '' WHERE id < 3",
          "UPDATE words SET id = 'BOB1' WHERE id = 'bob1'",
          "DELETE FROM tree WHERE n = 1; UPDATE tree SET n = 3",
          "TRUNCATE tree_log");
      pipeline.awaitMirrored("early", "typed", "words", "tree");

      assertThat(types(target, "typed"))
          .containsExactly(
              "citext",
              "\"My.ext\".hstore",
              "\"My.ext\".ltree",
              "citext[]",
              "\"My.ext\".hstore[]",
              "\"My.ext\".lquery");
      assertThat(types(target, "early"))
          .containsExactly("text", "text", "text", "text[]", "text[]", "text", "\"My.ext\".hstore");
      assertThat(target.number("SELECT count(*) FROM words WHERE same = 'BOB'")).isEqualTo(300);
      assertThat(target.value("SELECT pg_typeof(id) FROM words")).isEqualTo("text");
      assertThat(target.value("SELECT pg_typeof(id) FROM tree")).isEqualTo("\"My.ext\".ltree");

      target.execute("DROP TABLE hidden");
      source.execute("INSERT INTO hidden VALUES (1, 'a.b', 'a=>b')");
      pipeline.sourceConnector().set("table.public.hidden.snapshot.version", "2").start();
      pipeline.awaitAsserted(
          () ->
              assertThat(types(target, "hidden")).containsExactly("character varying(64)", "text"));
      pipeline.awaitAsserted(
          () ->
              assertThat(pipeline.verify(Duration.ofSeconds(5)))
                  .hasSize(6)
                  .allMatch(VerificationResult::isEqual));
    }
  }

  @Test
  @Tag("long")
  void vectorsAndShapesKeepTheirModifiers() throws IOException {
    Engine server = PostgresExtensions.serverWithVectorAndPostgis();
    try (Pipeline pipeline = new Pipeline(server, server)) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      String rows =
          """
          INSERT INTO places SELECT n, '[0.1,-0,3.4e38]', '[1e-38]', ARRAY['[1,2]', NULL]::vector[],
            '[0.5,1]', '{1:0.25}/9', ST_Point(0.1 + n, 1.0 / 3, 4326), ST_Point(-70.1, 1.0 / 3, 4326),
            'LINESTRING Z (0 0 0, 1 1 1e-300)', ARRAY[ST_Point(1, 2), NULL, 'POINT EMPTY']
          FROM generate_series(%s, %s) AS n""";
      source.execute(
          "CREATE EXTENSION vector; CREATE EXTENSION postgis",
          """
          CREATE TABLE places (id int PRIMARY KEY, v vector(3), w vector, vs vector(2)[], h halfvec(2),
            s sparsevec(9), p geometry(Point, 4326), g geography(Point), a geometry,
            ps geometry(Point)[])""",
          rows.formatted(1, 300));
      target.execute(
          "CREATE EXTENSION vector; CREATE SCHEMA gis; CREATE EXTENSION postgis SCHEMA gis");
      pipeline.sourceConnector().set("tables", "public.places");
      pipeline.start().awaitMirrored("places");
      source.execute(rows.formatted(301, 302), "UPDATE places SET a = NULL WHERE id = 1");
      pipeline.awaitMirrored("places");

      assertThat(types(target, "places"))
          .containsExactly(
              "vector(3)",
              "vector",
              "vector(2)[]",
              "halfvec(2)",
              "sparsevec(9)",
              "gis.geometry(Point,4326)",
              "gis.geography(Point,4326)",
              "gis.geometry",
              "gis.geometry(Point)[]");
      assertThat(pipeline.verify(Duration.ofSeconds(5)))
          .singleElement()
          .matches(VerificationResult::isEqual);
    } finally {
      server.server().close();
    }
  }

  /** Those of the source's columns but id. */
  private static List<String> types(Database target, String mirror) {
    return target.column(
        """
        SELECT format_type(atttypid, atttypmod) FROM pg_attribute
        WHERE attrelid = ?::regclass AND attnum > 1 AND attname !~ '^_' ORDER BY attnum""",
        mirror);
  }
}
