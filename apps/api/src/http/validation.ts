import { type ArgumentMetadata, Param, type PipeTransform, type Type } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { faultIn, type FieldType, id, invalid, parse, parseQuery } from '#core/validation';

/** Checks every body and query string against the class that its parameter is declared as. */
export class ValidatingPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (!metatype || (type !== 'body' && type !== 'query')) return value;
    const dto = metatype as Type<object>;
    if (type === 'body') return parse(dto, value === undefined ? {} : value);
    return parseQuery(dto, value as object);
  }
}

/** A path parameter, checked and documented as a field of this type is. */
export function Path(name = 'id', type: FieldType = id): ParameterDecorator {
  const checked = Param(name, {
    transform(value: unknown): unknown {
      const fault = faultIn(type, value);
      if (fault !== undefined) throw invalid(`The path's ${name}${fault}`);
      return value;
    },
  });
  const described = ApiParam({ name, schema: type.schema as object });
  return (target, method = '', index) => {
    checked(target, method, index);
    described(target, method, Object.getOwnPropertyDescriptor(target, method) ?? {});
  };
}
