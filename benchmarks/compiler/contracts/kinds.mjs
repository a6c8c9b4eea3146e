// Each kind of change, and what is expected of it. The comment on each says when it breaks a tool.
import * as choices from './choices.mjs';
import * as fields from './fields.mjs';
import * as functions from './functions.mjs';
import * as messages from './messages.mjs';

/** An error is expected, on a tool that the change breaks. */
export const BREAKING = {
  'parameter added': functions.parameterAdded,
  'parameter added first': functions.parameterAddedFirst,
  'parameter removed': functions.parameterRemoved,
  'parameters reordered': functions.parametersReordered,
  'parameters became an object': functions.parametersGathered,
  'parameter type changed': functions.parameterTypeChanged,
  'bound tightened': functions.boundTightened,
  'result wrapped': functions.resultWrapped,
  'became async': functions.becameAsync,
  'option renamed': fields.optionRenamed,
  'required option added': fields.optionRequired,
  'result field renamed': fields.resultFieldRenamed,
  'data field renamed': fields.dataFieldRenamed,
  'field removed': fields.fieldRemoved,
  'callback removed': fields.callbackRemoved,
  'enum value renamed': choices.valueRenamed,
  'enum value dropped': choices.valueDropped,
  'switch case dropped': choices.caseDropped,
  'payload key renamed': fields.payloadKeyRenamed,
  'required payload key added': fields.payloadKeyRequired,
  'event key renamed': messages.eventKeyRenamed,
  'page query key renamed': messages.pageKeyRenamed,
  'method changed': messages.methodChanged,
  'body key renamed': messages.bodyKeyRenamed,
  'body type changed': messages.bodyTypeChanged,
  'required body field added': messages.bodyFieldRequired,
  'required query key added': messages.queryKeyRequired,
  'reply member renamed': messages.replyMemberRenamed,
};

/** No error is expected, on any tool. */
export const HARMLESS = {
  'logging added': functions.loggingAdded,
  'local renamed': functions.localRenamed,
  'parameter renamed': functions.parameterRenamed,
  'helper extracted': functions.helperExtracted,
  'result annotation added or removed': functions.annotationChanged,
  'optional parameter added': functions.optionalParameterAdded,
  'became async with no result': functions.becameAsyncUnread,
  'unread field renamed': fields.unreadFieldRenamed,
  'optional field added': fields.optionalFieldAdded,
  'table key added': fields.tableKeyAdded,
  'enum value added': choices.valueAdded,
  'optional body field added': messages.optionalBodyFieldAdded,
  'reply member added': messages.replyMemberAdded,
  'logging added to a handler': messages.handlerLoggingAdded,
};
