package io.rowtide.source.engine.postgres.types;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.source.engine.CatalogRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Looks a database's types up. A domain is its base type. */
public final class PostgresTypeResolver {
  /** Objects with lower OIDs come with the server. */
  public static final long FIRST_USER_OID = 16_384;

  /**
   * A type with its domains resolved.
   *
   * @param cast its name, as a cast in SQL needs it
   * @param schema where its comparison operators are
   */
  public record Resolved(PostgresCodec codec, String cast, String schema) {}

  private record Key(long oid, int modifier) {}

  private record TypeRow(
      String name,
      String schema,
      String declared,
      long base,
      int baseModifier,
      long element,
      boolean isEnum,
      String ofExtension) {}

  private record Label(long type, String text) {}

  private static final String LOOKUP =
      """
      SELECT t.typname, CASE t.typtype WHEN 'b' THEN n.nspname ELSE 'pg_catalog' END,
             format_type(t.oid, ?), t.typbasetype, t.typtypmod,
             CASE WHEN t.typinput = 'array_in'::regproc AND t.typdelim = ',' THEN t.typelem ELSE 0 END,
             t.typtype = 'e',
             coalesce((SELECT e.typname || coalesce(substring(format_type(e.oid, ?) FROM '[(][^()]*[)]$'), '')
                              || CASE WHEN e.oid = t.oid THEN '' ELSE '[]' END
                       FROM pg_type e JOIN pg_depend d ON d.classid = 'pg_type'::regclass AND d.objid = e.oid
                       WHERE d.deptype = 'e' AND e.typtype = 'b'
                         AND e.oid = CASE WHEN t.typinput = 'array_in'::regproc THEN t.typelem ELSE t.oid END
                       LIMIT 1), '')
      FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE t.oid = ?::oid""";

  private final Connection connection;
  private final Map<Key, Resolved> known = new HashMap<>();

  private final Map<Long, Set<String>> labels = new HashMap<>();
  private final Set<Label> unknownLabels = new HashSet<>();

  public PostgresTypeResolver(Connection connection) {
    this.connection = connection;
  }

  public Resolved resolve(long oid, int modifier) throws SQLException {
    Key key = new Key(oid, modifier);
    Resolved type = known.get(key);
    if (type == null) {
      type = lookUp(oid, modifier);
      known.put(key, type);
    }
    return type;
  }

  /** Forgets the types that can be renamed or dropped. */
  public void refresh() {
    known.keySet().removeIf(key -> key.oid() >= FIRST_USER_OID);
    labels.clear();
  }

  /** Whether a value has been decoded that was no label of its enum when we last looked. */
  public boolean hasMetUnknownLabel() {
    return !unknownLabels.isEmpty();
  }

  /** Whether any of those is still unknown, and so was not added but renamed. It forgets them. */
  public boolean wasAnyLabelRenamed() throws SQLException {
    boolean renamed = false;
    for (Label label : unknownLabels) {
      renamed |= !labelsOf(label.type()).contains(label.text());
    }
    unknownLabels.clear();
    return renamed;
  }

  private Set<String> labelsOf(long type) throws SQLException {
    Set<String> found = labels.get(type);
    if (found == null) {
      String sql = "SELECT enumlabel FROM pg_enum WHERE enumtypid = ?::oid";
      found = Set.copyOf(Sql.texts(connection, sql, type));
      labels.put(type, found);
    }
    return found;
  }

  private PostgresCodec enumeration(long type) throws SQLException {
    Set<String> expected = labelsOf(type);
    return new PostgresCodec(
        ColumnType.of(Kind.STRING),
        (text, from, to) -> {
          String label = PostgresCodecs.string(text, from, to);
          if (!expected.contains(label)) {
            unknownLabels.add(new Label(type, label));
          }
          return label;
        });
  }

  private Resolved lookUp(long oid, int modifier) throws SQLException {
    TypeRow type =
        Sql.first(connection, LOOKUP, CatalogRows.as(TypeRow.class), modifier, modifier, oid)
            .orElse(null);
    if (type == null) {
      // Old log can name a type that has since been dropped. Its text is still exact.
      return new Resolved(declared(PostgresCodecs.text(), "text"), "text", "pg_catalog");
    }
    if (type.base() != 0) {
      return resolve(type.base(), type.baseModifier());
    }
    if (type.element() != 0) {
      return resolved(array(resolve(type.element(), modifier).codec()), type);
    }
    // An event declares only built-in types: a target may lack others, and they can be renamed.
    PostgresCodec codec =
        oid < FIRST_USER_OID
            ? declared(PostgresCodecs.builtIn(type.name(), modifier), type.declared())
            : declared(type.isEnum() ? enumeration(oid) : PostgresCodecs.text(), "text");
    return resolved(codec, type);
  }

  private static Resolved resolved(PostgresCodec codec, TypeRow type) {
    return new Resolved(
        new PostgresCodec(codec.type().detailed(type.ofExtension()), codec.decoder()),
        type.declared(),
        type.schema());
  }

  private static PostgresCodec array(PostgresCodec element) {
    ColumnType type = element.type();
    SourceType declared = type.sourceType();
    if (declared == null || declared.declaration().endsWith("[]")) {
      // An array of a domain over an array has no built-in equal.
      return declared(PostgresCodecs.text(), "text");
    }
    ColumnType bare = new ColumnType(type.kind(), null, type.precision(), type.scale(), null);
    return declared(
        new PostgresCodec(ColumnType.arrayOf(bare), new PostgresArrayDecoder(element.decoder())),
        declared.declaration() + "[]");
  }

  private static PostgresCodec declared(PostgresCodec codec, String declaration) {
    return new PostgresCodec(
        codec.type().declaredAs(new SourceType(PostgresDatabase.ENGINE, declaration)),
        codec.decoder());
  }
}
