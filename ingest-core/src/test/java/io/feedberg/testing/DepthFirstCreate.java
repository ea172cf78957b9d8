package io.feedberg.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.JsonUtil;

/**
 * A request to create a table, turned into a first commit. The server keeps the field IDs of a
 * commit, where it would number those of a creation itself.
 */
final class DepthFirstCreate extends HttpServletRequestWrapper {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String name;
  private final String commit;

  private DepthFirstCreate(HttpServletRequest request, String name, String commit) {
    super(request);
    this.name = name;
    this.commit = commit;
  }

  static HttpServletRequest of(HttpServletRequest request, String warehouse) throws IOException {
    JsonNode create = JSON.readTree(request.getInputStream());
    String name = create.get("name").asText();
    Schema asked = SchemaParser.fromJson(create.get("schema"));
    Schema schema = renumbered(asked);
    for (JsonNode field : create.findParents("source-id")) {
      String column = asked.findColumnName(field.get("source-id").asInt());
      ((ObjectNode) field).put("source-id", schema.findField(column).fieldId());
    }
    Map<String, String> properties = new HashMap<>(JsonUtil.getStringMap("properties", create));
    properties.remove(TableProperties.FORMAT_VERSION);
    List<MetadataUpdate> updates =
        List.of(
            new MetadataUpdate.AssignUUID(UUID.randomUUID().toString()),
            new MetadataUpdate.AddSchema(schema),
            new MetadataUpdate.SetCurrentSchema(-1),
            new MetadataUpdate.AddPartitionSpec(spec(schema, create.path("partition-spec"))),
            new MetadataUpdate.SetDefaultPartitionSpec(-1),
            new MetadataUpdate.AddSortOrder(order(schema, create.path("write-order"))),
            new MetadataUpdate.SetDefaultSortOrder(-1),
            new MetadataUpdate.SetLocation(warehouse + "/" + name + "_" + UUID.randomUUID()),
            new MetadataUpdate.SetProperties(properties));
    var commit =
        new UpdateTableRequest(List.of(new UpdateRequirement.AssertTableDoesNotExist()), updates);
    return new DepthFirstCreate(request, name, UpdateTableRequestParser.toJson(commit));
  }

  private static PartitionSpec spec(Schema schema, JsonNode json) {
    return json.isObject()
        ? PartitionSpecParser.fromJson(schema, json)
        : PartitionSpec.unpartitioned();
  }

  private static SortOrder order(Schema schema, JsonNode json) {
    return json.isObject() ? SortOrderParser.fromJson(schema, json) : SortOrder.unsorted();
  }

  /** In a schema's JSON, each field's ID comes before those of the fields within it. */
  private static Schema renumbered(Schema asked) {
    AtomicInteger last = new AtomicInteger();
    String json =
        Pattern.compile("(\"(?:id|element-id|key-id|value-id)\":)\\d+")
            .matcher(SchemaParser.toJson(new Schema(asked.columns())))
            .replaceAll(id -> id.group(1) + last.incrementAndGet());
    Schema schema = SchemaParser.fromJson(json);
    return new Schema(schema.columns(), TypeUtil.refreshIdentifierFields(schema.asStruct(), asked));
  }

  @Override
  public String getRequestURI() {
    return super.getRequestURI() + "/" + name;
  }

  @Override
  public BufferedReader getReader() {
    return new BufferedReader(new StringReader(commit));
  }
}
