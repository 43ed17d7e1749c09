#include "cobeq/formats/tables.hpp"

#include "descriptions.hpp"

namespace cobeq::formats {

Description describe(ColumnRecord& column) {
  return {
      {required("name", column.name), required("type", column.type),
       ifAny("nullable", column.isNullable),
       ifAny("default", column.fallback, "NULL, IDENTITY, DEFAULT or a literal, if it is known."),
       ifAny("inferred", column.isInferred, "Its type is that of the host variables."),
       ifAny("guessed", column.isGuessed, "It may belong to another table of a join.")}};
}

Description describe(ForeignKey& key) {
  return {{required("columns", key.columns), required("parent", key.parent),
           required("parentColumns", key.parentColumns), optional("onDelete", key.onDelete)}};
}

Description describe(TableRecord& table) {
  return {{required("name", table.name), ifAny("file", table.isFile, "It is a CICS file."),
           ifAny("changed", table.isChanged, "The decision can change it."),
           ifAny("columns", table.columns),
           ifAny("keys", table.keys, "The unique keys that are known."),
           ifAny("foreignKeys", table.foreignKeys, "Those to other tables of the decision."),
           ifAny("keyOffset", table.keyOffset, "Of a file's key, in bytes."),
           ifAny("keyLength", table.keyLength),
           ifAny("keyGuessed", table.isKeyGuessed, "Nothing says where the key is."),
           ifAny("keepsRolledBack", table.keepsRolledBack, "The file is not recoverable.")}};
}

Description describe(ScriptedRequest& request) {
  return {{required("call", request.call), required("reason", request.reason)}};
}

}  // namespace cobeq::formats
