package io.rowtide.lake.filesource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.type.JsonTexts;
import io.rowtide.source.method.extract.type.TextType;
import io.rowtide.source.method.extract.type.ValueForm;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Optional;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * The type of a Parquet field, and the text of its values. A list of plain values is an array, and
 * anything else that is nested is JSON.
 */
record ParquetText(Type field, TextType type, @Nullable ParquetScalar scalar) {
  static ParquetText of(Type field, RecordCollector collector) throws ExtractException {
    check(field, field.getName(), 0, collector);
    if (field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED)) {
      ParquetScalar scalar = ParquetScalar.of(field.asPrimitiveType()).orElseThrow();
      return new ParquetText(field, scalar.type(), scalar);
    }
    Type element = isList(field) ? element(field.asGroupType()) : field;
    TextType type =
        Optional.of(element)
            .filter(Type::isPrimitive)
            .flatMap(each -> ParquetScalar.of(each.asPrimitiveType()))
            .filter(each -> !each.hasNanos() && !each.type().equals(TextType.JSON))
            .map(each -> each.type().array())
            .orElse(TextType.JSON);
    return new ParquetText(field, type, null);
  }

  private static void check(Type field, String column, int depth, RecordCollector collector)
      throws ExtractException {
    if (depth > JsonTexts.MOST_NESTING) {
      throw collector.tooLarge();
    } else if (field.isPrimitive()
        ? ParquetScalar.of(field.asPrimitiveType()).isEmpty()
        : field.getLogicalTypeAnnotation() instanceof VariantLogicalTypeAnnotation) {
      throw collector.refusal(
          "column %s has the type %s, which cannot be read exactly."
              .formatted(column, field.getLogicalTypeAnnotation()),
          ExtractException.manual("write that column as text"));
    } else if (!field.isPrimitive()) {
      for (Type inner : field.asGroupType().getFields()) {
        check(inner, column, depth + 1, collector);
      }
    }
  }

  void collect(Group row, int at, RecordCollector collector, int column)
      throws ExtractException, IOException {
    if (row.getFieldRepetitionCount(at) == 0 && !field.isRepetition(Type.Repetition.REPEATED)) {
      return;
    } else if (scalar != null) {
      String text = scalar.text(row, at, 0);
      // A time that is finer than a microsecond makes its column text, as in a JSON string.
      boolean tooFine = scalar.hasNanos() && text.matches(".*\\.\\d{7}.*");
      collector.set(
          column,
          text,
          tooFine
              ? ValueForm.STRING
              : type.equals(TextType.JSON) ? ValueForm.NESTED : ValueForm.TYPED);
      return;
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JsonTexts.FACTORY.createGenerator(text)) {
      writeField(json, row, at);
    }
    collector.set(
        column, text.toString(), type.equals(TextType.JSON) ? ValueForm.NESTED : ValueForm.TYPED);
  }

  private static void writeField(JsonGenerator json, Group parent, int at) throws IOException {
    int count = parent.getFieldRepetitionCount(at);
    if (parent.getType().getType(at).isRepetition(Type.Repetition.REPEATED)) {
      json.writeStartArray();
      for (int each = 0; each < count; each++) {
        if (isList(parent.getType()) && wrapsElement(parent.getType())) {
          writeField(json, parent.getGroup(at, each), 0);
        } else {
          writeValue(json, parent, at, each);
        }
      }
      json.writeEndArray();
    } else if (count == 0) {
      json.writeNull();
    } else {
      writeValue(json, parent, at, 0);
    }
  }

  private static void writeValue(JsonGenerator json, Group parent, int at, int each)
      throws IOException {
    Type type = parent.getType().getType(at);
    if (type.isPrimitive()) {
      ParquetScalar scalar = ParquetScalar.of(type.asPrimitiveType()).orElseThrow();
      String text = scalar.text(parent, at, each);
      if (scalar.isJsonLiteral(text)) {
        json.writeRawValue(text);
      } else {
        json.writeString(text);
      }
      return;
    }
    Group group = parent.getGroup(at, each);
    if (isList(type)) {
      writeField(json, group, 0);
      return;
    }
    json.writeStartObject();
    if (isMapOfScalars(type)) {
      ParquetScalar key =
          ParquetScalar.of(group.getType().getType(0).asGroupType().getType(0).asPrimitiveType())
              .orElseThrow();
      for (int entry = 0; entry < group.getFieldRepetitionCount(0); entry++) {
        json.writeFieldName(key.text(group.getGroup(0, entry), 0, 0));
        writeField(json, group.getGroup(0, entry), 1);
      }
    } else {
      for (int field = 0; field < group.getType().getFieldCount(); field++) {
        json.writeFieldName(group.getType().getFieldName(field));
        writeField(json, group, field);
      }
    }
    json.writeEndObject();
  }

  private static boolean isList(Type type) {
    return type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation;
  }

  /** Older writers repeat the element itself, and mark that by these names. */
  private static boolean wrapsElement(GroupType list) {
    Type repeated = list.getType(0);
    return !repeated.isPrimitive()
        && repeated.asGroupType().getFieldCount() == 1
        && !repeated.getName().equals("array")
        && !repeated.getName().equals(list.getName() + "_tuple");
  }

  private static Type element(GroupType list) {
    return wrapsElement(list) ? list.getType(0).asGroupType().getType(0) : list.getType(0);
  }

  private static boolean isMapOfScalars(Type type) {
    if (!(type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation)) {
      return false;
    }
    GroupType entry = type.asGroupType().getType(0).asGroupType();
    return entry.getFieldCount() == 2 && entry.getType(0).isPrimitive();
  }
}
