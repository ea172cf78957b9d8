package io.feedberg.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The types that a contract may name. */
final class ContractTypes {
  private static final String NAMES =
      "string, boolean, int, long, float, double, decimal(p,s), date, time, timestamp,"
          + " timestamptz, uuid, duration, json, list<T>, struct<name:T,...>, map<string,T>";
  private static final int MOST_DIGITS = 38;
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d{1,3})(?:,(\\d{1,3}))?\\)");

  private static final Pattern NESTED = Pattern.compile("(?is)(list|array|struct|map)\\s*<(.*)");

  private ContractTypes() {}

  static FieldType parse(String text) {
    Matcher nested = NESTED.matcher(text.strip());
    if (nested.matches()) {
      if (!nested.group(2).endsWith(">")) {
        throw new ConfigException(
            "'" + text + "' lacks its closing >; within {...}, a type with a comma needs quotes");
      }
      String inner = nested.group(2).substring(0, nested.group(2).length() - 1);
      return switch (nested.group(1).toLowerCase(Locale.ROOT)) {
        case "struct" -> struct(inner);
        case "map" -> map(inner);
        default -> new FieldType.ListOf(parse(inner));
      };
    }
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "json" -> FieldType.Logical.JSON;
      case "duration" -> FieldType.Logical.DURATION;
      default -> new FieldType.Primitive(primitive(text));
    };
  }

  private static FieldType map(String inner) {
    List<String> parts = split(inner);
    if (parts.size() != 2 || !parse(parts.get(0)).equals(FieldType.string())) {
      throw new ConfigException("a map is written map<string,T>, not map<" + inner + ">");
    }
    return new FieldType.MapOf(parse(parts.get(1)));
  }

  private static FieldType struct(String inner) {
    Map<String, FieldType> members = new LinkedHashMap<>();
    for (String member : split(inner)) {
      int colon = member.indexOf(':');
      if (colon < 1) {
        throw new ConfigException("a struct's member is written name:type, not '" + member + "'");
      }
      String name = Names.of(member.substring(0, colon));
      if (members.put(name, parse(member.substring(colon + 1))) != null) {
        throw new ConfigException("a struct has two members named " + name);
      }
    }
    return new FieldType.Struct(members);
  }

  /** At the commas that are in no brackets. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static Type.PrimitiveType primitive(String text) {
    String name = text.toLowerCase(Locale.ROOT).replace(" ", "");
    return switch (name) {
      case "string", "text", "str", "varchar" -> Types.StringType.get();
      case "boolean", "bool" -> Types.BooleanType.get();
      case "int", "integer", "int32" -> Types.IntegerType.get();
      case "long", "bigint", "int64" -> Types.LongType.get();
      case "float", "real", "float32" -> Types.FloatType.get();
      case "double", "float64" -> Types.DoubleType.get();
      case "date" -> Types.DateType.get();
      case "time" -> Types.TimeType.get();
      case "timestamp", "datetime", "timestamp_ntz" -> Types.TimestampType.withoutZone();
      case "timestamptz", "instant", "timestamp_tz" -> Types.TimestampType.withZone();
      case "uuid" -> Types.UUIDType.get();
      default -> {
        if (name.startsWith("decimal") || name.startsWith("numeric")) {
          yield decimal(name);
        }
        throw new ConfigException("'" + text + "' is not one of " + NAMES);
      }
    };
  }

  private static Type.PrimitiveType decimal(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (!decimal.matches()) {
      throw new ConfigException("a decimal is written \"decimal(12,2)\", with the quotes");
    }
    int precision = Integer.parseInt(decimal.group(1));
    int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
    if (precision < 1 || precision > MOST_DIGITS || scale > precision) {
      throw new ConfigException(
          "a decimal has 1 to " + MOST_DIGITS + " digits, which include those after the point");
    }
    return Types.DecimalType.of(precision, scale);
  }
}
